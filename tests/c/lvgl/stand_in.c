#include <stdarg.h>
#include <stdio.h>

#include "lvgl.h"

struct lv_event_t {
    lv_event_cb_t call;
    void *data;
};

struct lv_obj_t {
    const lv_obj_t *parent;
    char text[256];
    lv_event_t events[LV_EVENT_READY + 1];
};

// The first is the screen. None is used twice.
static lv_obj_t objects[256];
static size_t count = 1;
static lv_timer_cb_t timer;
static uint32_t inactive;

lv_obj_t *lv_screen_active(void) {
    return objects;
}

lv_obj_t *lv_obj_create(lv_obj_t *parent) {
    objects[count].parent = parent;
    return &objects[count++];
}

lv_obj_t *lv_obj_get_child(const lv_obj_t *parent, int32_t place) {
    for (size_t i = 0; i < count; i++) {
        if (objects[i].parent == parent && place-- == 0) {
            return &objects[i];
        }
    }
    return NULL;
}

void lv_obj_clean(lv_obj_t *parent) {
    for (lv_obj_t *child; (child = lv_obj_get_child(parent, 0)) != NULL;) {
        child->parent = NULL;
    }
}

void lv_label_set_text_fmt(lv_obj_t *label, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(label->text, sizeof label->text, format, values); // NOLINT(clang-analyzer-valist.*)
    va_end(values);
}

const char *lv_label_get_text(const lv_obj_t *label) {
    return label->text;
}

void lv_textarea_set_text(lv_obj_t *field, const char *text) {
    lv_label_set_text_fmt(field, "%s", text);
    lv_obj_send_event(field, LV_EVENT_VALUE_CHANGED, NULL);
}

void lv_obj_add_event_cb(lv_obj_t *object, lv_event_cb_t call, lv_event_code_t code, void *data) {
    object->events[code] = (lv_event_t){call, data};
}

void lv_obj_send_event(lv_obj_t *object, lv_event_code_t code, void *parameter) {
    (void)parameter;
    object->events[code].call(&object->events[code]);
}

void *lv_event_get_user_data(lv_event_t *event) {
    return event->data;
}

void lv_timer_create(lv_timer_cb_t call, uint32_t period, void *data) {
    IGNORE(period, data);
    timer = call;
}

void lv_timer_handler(void) {
    timer(NULL);
}

void lv_tick_inc(uint32_t milliseconds) {
    inactive += milliseconds;
}

void lv_display_trigger_activity(lv_display_t *display) {
    (void)display;
    inactive = 0;
}

uint32_t lv_display_get_inactive_time(const lv_display_t *display) {
    (void)display;
    return inactive;
}
