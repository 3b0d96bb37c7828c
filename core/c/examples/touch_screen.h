// A kiosk's screen in LVGL 9: tiles, a keyboard with completions, answers and choices.
#ifndef TOUCH_SCREEN_H
#define TOUCH_SCREEN_H

#include "hcnn.h"

// Fills the active screen. Call it once, when LVGL has a display and a pointer. For opening hours
// and dated answers, keep giving `conversation` your clock's time, from LVGL's own thread.
void touch_screen_open(hcnn_engine *engine, const hcnn_conversation *conversation);

#endif
