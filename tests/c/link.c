// Only linked. It takes libgcc's versions of routines that Rust has its own copies of.
#include "hcnn.h"

static volatile float single = 3;
static volatile double twice = 3;
static volatile uint64_t wide = 3;
static volatile uint32_t narrow = 3;

int main(void) {
    single = single * single / (single + (float)narrow) - (float)twice;
    twice = twice * twice / (twice + (double)single);
    wide = wide * wide / (wide + narrow / (narrow + 1));
    return hcnn_set_threshold(NULL, single);
}
