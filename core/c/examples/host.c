// Answers questions on a computer: host MODEL < questions.txt
#include <stdio.h>
#include <stdlib.h>

#include "ask.h"

// Returns the file's bytes, which the caller frees, or null.
static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return NULL;
    }
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length < 0 ? NULL : malloc((size_t)length + 1);
    if (bytes != NULL) {
        rewind(file);
        *size = fread(bytes, 1, (size_t)length, file);
    }
    fclose(file);
    return bytes;
}

static hcnn_status run(const void *model, size_t model_size) {
    size_t memory_size = 0;
    hcnn_status status = hcnn_memory_size(model, model_size, &memory_size);
    if (status != HCNN_OK) {
        return status;
    }
    void *memory = malloc(memory_size);
    hcnn_engine *engine = NULL;
    status = hcnn_open(model, model_size, memory, memory_size, &engine);
    if (status == HCNN_OK) {
        status = ask_each_line(engine);
    }
    free(memory);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: host MODEL < questions.txt\n");
        return 2;
    }
    size_t model_size = 0;
    void *model = read_file(argv[1], &model_size);
    if (model == NULL) {
        perror(argv[1]);
        return 1;
    }
    hcnn_status status = run(model, model_size);
    free(model);
    if (status != HCNN_OK) {
        fprintf(stderr, "%s: %s\n", argv[1], hcnn_status_text(status));
        return 1;
    }
    return 0;
}
