// What the tests share: a check that names its line, and a board's flash and serial line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hcnn.h"

#define CHECK(condition) check(condition, __FILE__, __LINE__)

enum { SLOT_SIZE = 96 * 1024 };

// The context of a device's callbacks.
typedef struct {
    uint8_t slots[2][SLOT_SIZE];
    uint32_t write_size;
    bool accepts;
    bool is_protected;
    // As a string, so with spaces for zeros.
    char sent[256];
    size_t sent_size;
} board;

static void check(bool condition, const char *file, int line) {
    if (!condition) {
        fprintf(stderr, "%s:%d failed\n", file, line);
        exit(1);
    }
}

static const void *read_slot(void *context, uint32_t slot) {
    return ((board *)context)->slots[slot];
}

static bool write_bytes(void *context, uint32_t slot, uint32_t offset, const uint8_t *bytes,
                        size_t size) {
    board *state = context;
    CHECK(offset % state->write_size == 0 && size % state->write_size == 0);
    for (size_t i = 0; i < size; i++) {
        state->slots[slot][offset + i] &= bytes[i];
    }
    return true;
}

static void send_byte(void *context, uint8_t byte) {
    board *state = context;
    CHECK(state->sent_size + 1 < sizeof state->sent);
    state->sent[state->sent_size++] = (char)(byte == 0 ? ' ' : byte);
    state->sent[state->sent_size] = 0;
}
