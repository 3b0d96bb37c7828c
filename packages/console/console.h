// A kiosk on a terminal: bytes in, and replies out through stdio.
// The caller flushes that if it must, as Zephyr's smallest C library has no fflush.
#ifndef CONSOLE_H
#define CONSOLE_H

#include <stdbool.h>

// Opens the model of model.c. If it cannot, it prints why and returns false.
// With `echo`, what is typed is sent back, as a serial terminal expects.
bool console_open(bool echo);

// Takes one typed byte. At the end of a line it replies; an empty line starts a new visitor.
void console_receive(char byte);

#endif
