// Answers the questions that are typed in `idf.py monitor`.
#include <stdio.h>

#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

#include "console.h"

void app_main(void) {
    if (!console_open(true)) {
        return;
    }
    for (;;) {
        int byte = getchar();
        if (byte != EOF) {
            console_receive((char)byte);
            continue;
        }
        fflush(stdout);
        // Without a driver the console does not wait for input, and other tasks need their turn.
        clearerr(stdin);
        vTaskDelay(1);
    }
}
