// Prints the best sentence for a question: sentence QUESTION < model.hcnn
#include <stdio.h>
#include <string.h>

#include "hcnn.h"

static uint8_t model[256 * 1024];
static uint64_t memory[4096];

int main(int argc, char **argv) {
    size_t size = fread(model, 1, sizeof model, stdin);
    hcnn_engine *engine = NULL;
    hcnn_result result;
    hcnn_guess best;
    hcnn_text sentence;
    if (argc != 2 || hcnn_open(model, size, memory, sizeof memory, &engine) != HCNN_OK ||
        hcnn_push(engine, argv[1], strlen(argv[1])) != HCNN_OK ||
        hcnn_answer(engine, &result, &best, 1) != HCNN_OK ||
        hcnn_best_sentence(engine, best.index, NULL) != HCNN_NULL_POINTER ||
        hcnn_best_sentence(engine, best.index, &sentence) != HCNN_OK) {
        return 1;
    }
    printf("[%.*s]\n", (int)sentence.length, sentence.bytes);
    return 0;
}
