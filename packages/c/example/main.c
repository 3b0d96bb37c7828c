// Answers each line of standard input.
#include <stdio.h>

#include "console.h"

int main(void) {
    if (!console_open(false)) {
        return 1;
    }
    for (int byte = getchar(); byte != EOF; byte = getchar()) {
        console_receive((char)byte);
        fflush(stdout);
    }
    // The last line may lack its end.
    console_receive('\n');
    return 0;
}
