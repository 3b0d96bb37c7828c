// Visits the LVGL example, with the town hall's model on standard input. Prints "ok" if all is
// well.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "lvgl.h"
#include "touch_screen.h"

static uint8_t model[1024 * 1024];
static uint64_t memory[4096];

static lv_obj_t *page, *field;

// The words of the page's label or button at `place`.
static bool shows(int32_t place, const char *words) {
    lv_obj_t *own = lv_obj_get_child(page, place);
    lv_obj_t *inner = lv_obj_get_child(own, 0);
    return strcmp(lv_label_get_text(inner != NULL ? inner : own), words) == 0;
}

static void wait_for(uint32_t milliseconds) {
    lv_display_trigger_activity(NULL);
    lv_tick_inc(milliseconds);
    lv_timer_handler();
}

static void tap(int32_t place) {
    lv_obj_send_event(lv_obj_get_child(page, place), LV_EVENT_CLICKED, NULL);
    wait_for(1000);
}

int main(void) {
    size_t size = fread(model, 1, sizeof model, stdin);
    hcnn_engine *engine = NULL;
    hcnn_conversation talk;
    assert(hcnn_open(model, size, memory, sizeof memory, &engine) == HCNN_OK);
    assert(hcnn_conversation_open(engine, model, size, &talk) == HCNN_OK);
    touch_screen_open(engine, &talk);
    page = lv_obj_get_child(lv_screen_active(), 0);
    field = lv_obj_get_child(lv_screen_active(), 1);

    assert(shows(0, "Town Hall") && shows(2, "How do I get a certificate?"));
    tap(2);
    assert(shows(0, "How do I get a certificate?") && shows(3, "Marriage certificate"));
    tap(3);
    assert(shows(1, "Either spouse can ask at Counter 2. A copy costs €6."));

    lv_textarea_set_text(field, "where is the town arc");
    wait_for(1000);
    assert(shows(0, "Where is Town Archive?"));
    tap(0);
    assert(shows(1, "Town Archive is on floor 3, in room 301."));
    lv_textarea_set_text(field, "what is their phone number");
    lv_obj_send_event(field, LV_EVENT_READY, NULL);
    assert(shows(1, "Call Town Archive on 555-0105."));

    lv_textarea_set_text(field, "a visitor's words");
    wait_for(45 * 1000);
    assert(shows(0, "Town Hall") && *lv_textarea_get_text(field) == '\0');
    puts("ok");
    return 0;
}
