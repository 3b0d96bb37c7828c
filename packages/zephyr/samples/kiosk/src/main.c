// Answers the questions that are typed on Zephyr's console.
#include <zephyr/console/console.h>

#include "console.h"

int main(void) {
    if (console_init() != 0 || !console_open(true)) {
        return 0;
    }
    for (;;) {
        int byte = console_getchar();
        if (byte >= 0) {
            console_receive((char)byte);
        }
    }
}
