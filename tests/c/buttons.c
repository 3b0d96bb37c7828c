// What a screen needs, with the town hall's model on standard input. Prints "ok" if every check
// holds.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "hcnn.h"

#define TEXT(literal) ((hcnn_text){literal, sizeof(literal) - 1})

static uint8_t model[1024 * 1024];
static uint64_t memory[4096];

static hcnn_engine *engine;
static hcnn_conversation talk;
static hcnn_context visitor;
static hcnn_turn turn;
static hcnn_topic topic;
static char text[HCNN_MASKED_SIZE];
static size_t length;

static bool is(hcnn_text own, const char *expected) {
    return own.length == strlen(expected) && memcmp(own.bytes, expected, own.length) == 0;
}

static hcnn_status give(hcnn_text label, hcnn_text row) {
    return hcnn_give(&talk, &visitor, &(hcnn_topic){label, row}, &turn);
}

static void test_giving_and_picking(void) {
    assert(give(TEXT("menu"), (hcnn_text){NULL, 0}) == HCNN_OK && turn.choice_count == 10);
    const hcnn_context before = visitor;
    assert(give(TEXT("nothing"), TEXT("")) == HCNN_OUT_OF_RANGE);
    assert(give(TEXT("\xFF"), TEXT("")) == HCNN_OUT_OF_RANGE);
    assert(give(TEXT("where"), TEXT("")) == HCNN_OUT_OF_RANGE);
    assert(give((hcnn_text){NULL, 1}, TEXT("")) == HCNN_NULL_POINTER);
    assert(hcnn_pick(&talk, &visitor, 10, &turn) == HCNN_OUT_OF_RANGE);
    assert(hcnn_pick(&talk, &visitor, 0, NULL) == HCNN_NULL_POINTER);
    assert(memcmp(&before, &visitor, sizeof visitor) == 0);

    assert(hcnn_pick(&talk, &visitor, 9, &turn) == HCNN_OK);
    assert(turn.outcome == HCNN_ANSWERED && is(turn.label, "wifi"));
    assert(hcnn_turn_understood(&talk, &visitor, text, sizeof text, &length) == HCNN_OK);
    assert(strcmp(text, "Is there Wi-Fi?") == 0);
    assert(give(TEXT("where"), TEXT("tax")) == HCNN_OK && is(turn.row, "tax"));
}

static void test_completing(void) {
    hcnn_context offer;
    size_t count = 9;
    assert(hcnn_complete(engine, &talk, &visitor, NULL, 0, &offer, &count) == HCNN_OK);
    assert(count == 0);
    assert(hcnn_complete(engine, &talk, &visitor, "toil", 4, NULL, &count) == HCNN_NULL_POINTER);
    assert(hcnn_complete(engine, &talk, &visitor, "toil", 4, &offer, &count) == HCNN_OK);
    assert(count > 0 && count <= HCNN_MAX_CHOICES);
    assert(hcnn_turn_choice(&talk, &offer, 0, &topic, text, sizeof text, &length) == HCNN_OK);
    assert(strcmp(text, "Where are the toilets?") == 0);
    assert(hcnn_pick(&talk, &offer, 0, &turn) == HCNN_OK && is(turn.label, "toilets"));
}

static void test_listing(void) {
    size_t count = 0;
    while (hcnn_list_answer(&talk, &visitor, count, &topic, text, sizeof text, &length) ==
           HCNN_OK) {
        char understood[sizeof text];
        assert(hcnn_give(&talk, &visitor, &topic, &turn) == HCNN_OK && !is(turn.label, "birth"));
        hcnn_turn_understood(&talk, &visitor, understood, sizeof understood, &length);
        assert(length > 0 && strcmp(text, understood) == 0);
        count++;
    }
    // Four answers for each of the directory's twelve rows, and seven others.
    assert(count == 4 * 12 + 7);

    hcnn_text code;
    assert(hcnn_list_language(&talk, 1, &code) == HCNN_OK && is(code, "es"));
    assert(hcnn_list_language(&talk, 2, &code) == HCNN_OUT_OF_RANGE);
}

static void test_the_screen(void) {
    hcnn_screen screen;
    assert(hcnn_get_screen(&talk, &visitor, NULL) == HCNN_NULL_POINTER);
    assert(hcnn_get_screen(&talk, &visitor, &screen) == HCNN_OK);
    assert(screen.colour == 0x7A1F3D && screen.idle_seconds == 45 && screen.suggests);
    assert(is(screen.title, "Town Hall") && is(screen.ask, "Ask") && screen.tile_count == 3);
    assert(is(screen.field, "Type your question") && screen.keys.length > 26);
    assert(hcnn_list_tile(&talk, &visitor, 3, &topic, NULL, 0, &length) == HCNN_OUT_OF_RANGE);
    assert(hcnn_list_tile(&talk, &visitor, 2, &topic, text, sizeof text, &length) == HCNN_OK);
    assert(strcmp(text, "where is the tax office") == 0 && is(topic.row, "tax"));

    assert(hcnn_set_language(&talk, &visitor, "es", 2) == HCNN_OK);
    assert(hcnn_get_screen(&talk, &visitor, &screen) == HCNN_OK);
    assert(is(screen.title, "Ayuntamiento"));
    assert(hcnn_list_tile(&talk, &visitor, 0, &topic, text, sizeof text, &length) == HCNN_OK);
    assert(strcmp(text, "¿Cuándo recogen la basura?") == 0);
    assert(hcnn_give(&talk, &visitor, &topic, &turn) == HCNN_OK);
    assert(is(turn.label, "bins") && is(turn.language, "es"));
}

static void test_masking(void) {
    const char *typed = "é ann@example.org\n4111 1111, room 204";
    assert(hcnn_mask(typed, strlen(typed), text, sizeof text, &length) == HCNN_OK);
    assert(strcmp(text, "é [email] [number], room 204") == 0 && length == strlen(text));
    // Half a character is never written, nor anything after it.
    assert(hcnn_mask(typed, strlen(typed), text, 2, &length) == HCNN_OK);
    assert(text[0] == '\0' && length > 2);
    assert(hcnn_mask(typed, 2, NULL, 1, &length) == HCNN_NULL_POINTER);

    char endless[1000];
    memset(endless, 'a', sizeof endless);
    assert(hcnn_mask(endless, sizeof endless, text, sizeof text, &length) == HCNN_OK);
    assert(length == HCNN_MASKED_SIZE - 1 && length == strlen(text));
}

int main(void) {
    size_t size = fread(model, 1, sizeof model, stdin);
    assert(hcnn_open(model, size, memory, sizeof memory, &engine) == HCNN_OK);
    assert(hcnn_conversation_open(engine, model, size, &talk) == HCNN_OK);
    hcnn_context_reset(&visitor);
    test_giving_and_picking();
    test_completing();
    test_listing();
    test_the_screen();
    test_masking();
    puts("ok");
    return 0;
}
