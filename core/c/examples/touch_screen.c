#include "touch_screen.h"

#include <string.h>

#include "lvgl.h"

enum { MAX_QUESTION = 128, MAX_TEXT = 2048, PAUSE_MS = 300 };

static hcnn_engine *the_engine;
static const hcnn_conversation *talk;
static hcnn_screen settings;
static hcnn_context visitor;
static hcnn_context offer; // the context whose choices are on the buttons
static bool is_in_use, has_typed;

static lv_obj_t *page, *field;
static char text[MAX_TEXT];
static size_t length;

static void add_label(lv_obj_t *parent) {
    lv_obj_t *label = lv_label_create(parent);
    lv_obj_set_width(label, lv_pct(100));
    lv_label_set_text_fmt(label, "%s%s", text, length < sizeof text ? "" : "...");
}

static void add_button(lv_event_cb_t on_click, size_t place) {
    lv_obj_t *button = lv_button_create(page);
    lv_obj_set_width(button, lv_pct(100));
    lv_obj_set_style_bg_color(button, lv_color_hex(settings.colour), 0);
    lv_obj_add_event_cb(button, on_click, LV_EVENT_CLICKED, (void *)place);
    add_label(button);
}

static void on_choice(lv_event_t *event);

static void add_choices(size_t count) {
    for (size_t place = 0; place < count; place++) {
        hcnn_topic topic;
        hcnn_turn_choice(talk, &offer, place, &topic, text, sizeof text, &length);
        add_button(on_choice, place);
    }
}

static void clear(void) {
    lv_obj_clean(page);
    lv_textarea_set_text(field, "");
    has_typed = false;
}

static void show_reply(const hcnn_turn *turn) {
    clear();
    hcnn_turn_understood(talk, &visitor, text, sizeof text, &length);
    if (length > 0) {
        add_label(page);
    }
    hcnn_turn_text(talk, &visitor, text, sizeof text, &length);
    add_label(page);
    offer = visitor;
    add_choices(turn->choice_count);
    is_in_use = true;
}

// A reply's choice, or a completion.
static void on_choice(lv_event_t *event) {
    hcnn_turn turn;
    if (hcnn_pick(talk, &offer, (size_t)lv_event_get_user_data(event), &turn) == HCNN_OK) {
        visitor = offer;
        show_reply(&turn);
    }
}

static void on_tile(lv_event_t *event) {
    size_t place = (size_t)lv_event_get_user_data(event);
    hcnn_topic topic;
    hcnn_turn turn;
    if (hcnn_list_tile(talk, &visitor, place, &topic, NULL, 0, &length) == HCNN_OK &&
        hcnn_give(talk, &visitor, &topic, &turn) == HCNN_OK) {
        show_reply(&turn);
    }
}

static void on_ask(lv_event_t *event) {
    (void)event;
    const char *typed = lv_textarea_get_text(field);
    hcnn_turn turn;
    if (*typed != '\0' &&
        hcnn_converse(the_engine, talk, &visitor, typed, strlen(typed), &turn) == HCNN_OK) {
        show_reply(&turn);
    }
}

static void on_key(lv_event_t *event) {
    (void)event;
    is_in_use = has_typed = true;
}

static void start(void) {
    clear();
    hcnn_context_reset(&visitor);
    hcnn_get_screen(talk, &visitor, &settings);
    lv_label_set_text_fmt(lv_label_create(page), "%.*s", (int)settings.title.length,
                          settings.title.bytes);
    for (size_t place = 0; place < settings.tile_count; place++) {
        hcnn_topic topic;
        hcnn_list_tile(talk, &visitor, place, &topic, text, sizeof text, &length);
        add_button(on_tile, place);
    }
    is_in_use = false;
}

static void on_tick(lv_timer_t *timer) {
    (void)timer;
    uint32_t still_ms = lv_display_get_inactive_time(NULL);
    if (is_in_use && settings.idle_seconds > 0 && still_ms / 1000 >= settings.idle_seconds) {
        start();
    } else if (has_typed && settings.suggests && still_ms >= PAUSE_MS) {
        const char *typed = lv_textarea_get_text(field);
        hcnn_context found;
        size_t count = 0;
        hcnn_complete(the_engine, talk, &visitor, typed, strlen(typed), &found, &count);
        if (count > 0) {
            offer = found;
            lv_obj_clean(page);
            add_choices(count);
        }
        has_typed = false;
    }
}

void touch_screen_open(hcnn_engine *engine, const hcnn_conversation *conversation) {
    the_engine = engine;
    talk = conversation;

    lv_obj_t *screen = lv_screen_active();
    lv_obj_set_flex_flow(screen, LV_FLEX_FLOW_COLUMN);
    page = lv_obj_create(screen);
    lv_obj_set_width(page, lv_pct(100));
    lv_obj_set_flex_grow(page, 1);
    lv_obj_set_flex_flow(page, LV_FLEX_FLOW_COLUMN);

    field = lv_textarea_create(screen);
    lv_obj_set_width(field, lv_pct(100));
    lv_textarea_set_one_line(field, true);
    lv_textarea_set_max_length(field, MAX_QUESTION);
    lv_obj_add_event_cb(field, on_key, LV_EVENT_VALUE_CHANGED, NULL);
    lv_obj_add_event_cb(field, on_ask, LV_EVENT_READY, NULL);
    lv_obj_t *keyboard = lv_keyboard_create(screen);
    lv_obj_set_height(keyboard, lv_pct(35));
    lv_keyboard_set_textarea(keyboard, field);

    lv_timer_create(on_tick, PAUSE_MS / 3, NULL);
    start();
}
