// Answers questions on an STM32F405, from the array that `trainer export --format c` wrote.
#include <stdio.h>

#include "ask.h"
#include "model.h"

static uint64_t memory[MODEL_MEMORY_SIZE / sizeof(uint64_t)];

int main(void) {
    hcnn_engine *engine = NULL;
    hcnn_status status = hcnn_open(model, MODEL_SIZE, memory, sizeof memory, &engine);
    if (status == HCNN_OK) {
        puts("Ready.");
        status = ask_each_line(engine);
    }
    puts(hcnn_status_text(status));
    return 0;
}
