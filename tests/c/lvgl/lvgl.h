// Stands in for LVGL 9: the calls that the example and its test make, on a tree that draws nothing.
#ifndef LVGL_H
#define LVGL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct lv_obj_t lv_obj_t;
typedef struct lv_event_t lv_event_t;
typedef struct lv_timer_t lv_timer_t;
typedef struct lv_display_t lv_display_t;
typedef enum { LV_EVENT_CLICKED, LV_EVENT_VALUE_CHANGED, LV_EVENT_READY } lv_event_code_t;
typedef enum { LV_FLEX_FLOW_COLUMN } lv_flex_flow_t;
typedef void (*lv_event_cb_t)(lv_event_t *event);
typedef void (*lv_timer_cb_t)(lv_timer_t *timer);

lv_obj_t *lv_screen_active(void);
lv_obj_t *lv_obj_create(lv_obj_t *parent);
#define lv_button_create lv_obj_create
#define lv_keyboard_create lv_obj_create
#define lv_label_create lv_obj_create
#define lv_textarea_create lv_obj_create
lv_obj_t *lv_obj_get_child(const lv_obj_t *parent, int32_t place);
void lv_obj_clean(lv_obj_t *parent);

void lv_label_set_text_fmt(lv_obj_t *label, const char *format, ...);
const char *lv_label_get_text(const lv_obj_t *label);
void lv_textarea_set_text(lv_obj_t *field, const char *text);
#define lv_textarea_get_text lv_label_get_text

void lv_obj_add_event_cb(lv_obj_t *object, lv_event_cb_t call, lv_event_code_t code, void *data);
void lv_obj_send_event(lv_obj_t *object, lv_event_code_t code, void *parameter);
void *lv_event_get_user_data(lv_event_t *event);

void lv_timer_create(lv_timer_cb_t call, uint32_t period, void *data);
void lv_timer_handler(void);
void lv_tick_inc(uint32_t milliseconds);
void lv_display_trigger_activity(lv_display_t *display);
uint32_t lv_display_get_inactive_time(const lv_display_t *display);

// Looks and layout.
#define lv_color_hex(colour) (colour)
#define lv_pct(share) (share)
#define IGNORE(object, value) ((void)(object), (void)(value))
#define lv_keyboard_set_textarea IGNORE
#define lv_obj_set_flex_flow IGNORE
#define lv_obj_set_flex_grow IGNORE
#define lv_obj_set_height IGNORE
#define lv_obj_set_width IGNORE
#define lv_textarea_set_max_length IGNORE
#define lv_textarea_set_one_line IGNORE
#define lv_obj_set_style_bg_color(object, colour, part) IGNORE(object, colour)

#endif
