// Misuses the API, and updates a model through callbacks. Prints "ok" if every check holds.
#include <math.h>

#include "board.h"

enum { PAGE_SIZE = 1024 };

// From `trainer export --format c`.
extern const unsigned char embedded[];

// Close to a question of the sheet but not one, as those are answered at any threshold.
static const char QUESTION[] = "so when do you open then";

static uint64_t memory[1024];
static uint64_t updater_memory[64];
static uint32_t model_size;

static bool erase_page(void *context, uint32_t slot, uint32_t offset) {
    memset(((board *)context)->slots[slot] + offset, 0xFF, PAGE_SIZE);
    return true;
}

static bool accept_model(void *context, const hcnn_candidate *candidate) {
    CHECK(memcmp(candidate->header, embedded, candidate->header_size) == 0);
    CHECK(candidate->header_size + candidate->body_size == model_size);
    CHECK(candidate->trailer_size == 0 && candidate->info.answer_count > 1);
    return ((board *)context)->accepts;
}

static void test_opening(void) {
    size_t size = 0;
    hcnn_engine *engine = NULL;
    CHECK(hcnn_memory_size(NULL, model_size, &size) == HCNN_NULL_POINTER);
    CHECK(hcnn_memory_size(embedded, model_size, NULL) == HCNN_NULL_POINTER);
    CHECK(hcnn_memory_size(embedded, model_size - 1, &size) == HCNN_TRUNCATED);
    CHECK(hcnn_memory_size(embedded + 1, model_size - 1, &size) == HCNN_NOT_A_MODEL);
    CHECK(hcnn_memory_size(embedded, model_size, &size) == HCNN_OK && size < sizeof memory);

    CHECK(hcnn_open(embedded, model_size, memory, size, &engine) == HCNN_OK && engine != NULL);
    CHECK(hcnn_open(embedded, model_size, memory, size - 1, &engine) == HCNN_MEMORY_TOO_SMALL);
    CHECK(engine == NULL);
    CHECK(hcnn_open(embedded, model_size, (char *)memory + 1, size, &engine) == HCNN_MISALIGNED);
    CHECK(hcnn_open(embedded, model_size, NULL, size, &engine) == HCNN_NULL_POINTER);
    CHECK(hcnn_open(embedded, model_size, memory, size, NULL) == HCNN_NULL_POINTER);
    CHECK(strstr(hcnn_status_text(HCNN_DAMAGED), "checksum") != NULL);
    CHECK(strcmp(hcnn_status_text(-1), "unknown status") == 0);
}

static void test_answering(void) {
    size_t size = 0;
    hcnn_engine *engine = NULL;
    hcnn_result result;
    hcnn_info info;
    memset(memory, 0xAA, sizeof memory);
    CHECK(hcnn_memory_size(embedded, model_size, &size) == HCNN_OK);
    CHECK(hcnn_open(embedded, model_size, memory, size, &engine) == HCNN_OK);
    CHECK(hcnn_get_info(engine, &info) == HCNN_OK && info.size == model_size);

    CHECK(hcnn_reset(NULL) == HCNN_NULL_POINTER);
    CHECK(hcnn_push(NULL, "a", 1) == HCNN_NULL_POINTER);
    CHECK(hcnn_push(engine, NULL, 1) == HCNN_NULL_POINTER);
    CHECK(hcnn_answer(engine, NULL, NULL, 0) == HCNN_NULL_POINTER);
    CHECK(hcnn_answer(engine, &result, NULL, 3) == HCNN_NULL_POINTER);
    CHECK(hcnn_set_threshold(engine, NAN) == HCNN_OUT_OF_RANGE);

    CHECK(hcnn_push(engine, QUESTION, strlen(QUESTION)) == HCNN_OK);
    CHECK(hcnn_answer(engine, &result, NULL, 0) == HCNN_OK && result.answered);
    CHECK(result.label.length == 13 && memcmp(result.label.bytes, "opening_hours", 13) == 0);
    CHECK(hcnn_set_threshold(engine, 1) == HCNN_OK);
    CHECK(hcnn_answer(engine, &result, NULL, 0) == HCNN_OK && !result.answered);
    CHECK(((uint8_t *)memory)[size] == 0xAA);
}

static bool same_text(hcnn_text one, hcnn_text other) {
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}

static void test_deciding(void) {
    hcnn_engine *engine = NULL;
    hcnn_reply reply;
    hcnn_result result;
    hcnn_choice choices[HCNN_MAX_CHOICES];
    hcnn_guess top[HCNN_MAX_CHOICES];
    CHECK(hcnn_format_version() == 2);
    CHECK(hcnn_open(embedded, model_size, memory, sizeof memory, &engine) == HCNN_OK);
    CHECK(hcnn_decide(NULL, &reply, NULL, 0, NULL, 0) == HCNN_NULL_POINTER);
    CHECK(hcnn_decide(engine, NULL, NULL, 0, NULL, 0) == HCNN_NULL_POINTER);
    CHECK(hcnn_decide(engine, &reply, NULL, 1, NULL, 0) == HCNN_NULL_POINTER);
    CHECK(hcnn_decide(engine, &reply, NULL, 0, NULL, 1) == HCNN_NULL_POINTER);

    CHECK(hcnn_decide(engine, &reply, choices, HCNN_MAX_CHOICES, NULL, 0) == HCNN_OK);
    CHECK(reply.outcome == HCNN_DECLINED && reply.choice_count == 0 && reply.label.length == 0);
    hcnn_text declining = reply.text;

    CHECK(hcnn_push(engine, QUESTION, strlen(QUESTION)) == HCNN_OK);
    CHECK(hcnn_decide(engine, &reply, choices, HCNN_MAX_CHOICES, top, 1) == HCNN_OK);
    CHECK(reply.outcome == HCNN_ANSWERED && reply.choice_count == 0 && reply.top_count == 1);
    CHECK(same_text(reply.label, top[0].label) && same_text(reply.text, top[0].text));

    CHECK(hcnn_set_threshold(engine, 1) == HCNN_OK);
    CHECK(hcnn_decide(engine, &reply, choices, HCNN_MAX_CHOICES, top, 1) == HCNN_OK);
    CHECK(reply.outcome == HCNN_CHOICES && reply.choice_count > 0 && reply.label.length == 0);
    CHECK(same_text(choices[0].label, top[0].label) && same_text(choices[0].text, top[0].text));
    CHECK(choices[0].question.length > 0 && !same_text(reply.text, declining));
    // A program that knows nothing of choices must not show the words above them.
    CHECK(hcnn_answer(engine, &result, NULL, 0) == HCNN_OK && !result.answered);
    CHECK(same_text(result.text, declining));
}

static void test_conversing(void) {
    hcnn_engine *engine = NULL;
    hcnn_conversation talk;
    hcnn_context context;
    hcnn_turn turn;
    hcnn_topic topic;
    char text[400];
    size_t length = 0;
    CHECK(hcnn_open(embedded, model_size, memory, sizeof memory, &engine) == HCNN_OK);
    CHECK(hcnn_conversation_open(engine, embedded, model_size, NULL) == HCNN_NULL_POINTER);
    CHECK(hcnn_conversation_open(engine, embedded, 20, &talk) == HCNN_DAMAGED);
    CHECK(hcnn_conversation_open(engine, embedded, model_size, &talk) == HCNN_OK);
    CHECK(hcnn_context_reset(&context) == HCNN_OK);
    CHECK(hcnn_set_language(&talk, &context, "fr", 2) == HCNN_OUT_OF_RANGE);
    CHECK(hcnn_set_language(&talk, &context, "en", 2) == HCNN_OK);

    CHECK(hcnn_set_threshold(engine, 1) == HCNN_OK);
    CHECK(hcnn_converse(engine, &talk, &context, QUESTION, strlen(QUESTION), &turn) == HCNN_OK);
    CHECK(turn.outcome == HCNN_CHOICES && turn.choice_count > 0 && turn.row.length == 0);
    CHECK(hcnn_turn_choice(&talk, &context, 3, &topic, NULL, 0, &length) == HCNN_OUT_OF_RANGE);
    CHECK(hcnn_turn_choice(&talk, &context, 0, &topic, text, sizeof text, &length) == HCNN_OK);
    CHECK(length > 0 && length == strlen(text));
    CHECK(hcnn_converse(engine, &talk, &context, "1", 1, &turn) == HCNN_OK);
    CHECK(turn.outcome == HCNN_ANSWERED && same_text(turn.label, topic.label));

    memset(text, '#', sizeof text);
    CHECK(hcnn_turn_text(&talk, &context, text, 5, &length) == HCNN_OK);
    CHECK(length > 5 && strlen(text) == 4 && text[5] == '#');
    CHECK(hcnn_turn_text(&talk, &context, NULL, 0, &length) == HCNN_OK && length > 5);
    CHECK(hcnn_turn_text(&talk, &context, NULL, 5, &length) == HCNN_NULL_POINTER);

    hcnn_hours hours = HCNN_HOURS_OPEN;
    CHECK(hcnn_set_time(NULL, NULL) == HCNN_NULL_POINTER);
    CHECK(hcnn_set_time(&talk, &(hcnn_time){2028, 2, 29, 23, 59}) == HCNN_OK);
    CHECK(hcnn_set_time(&talk, &(hcnn_time){2027, 2, 29, 23, 59}) == HCNN_OUT_OF_RANGE);
    CHECK(hcnn_set_time(&talk, NULL) == HCNN_OK);
    CHECK(hcnn_turn_open(&talk, &context, NULL) == HCNN_NULL_POINTER);
    CHECK(hcnn_turn_open(&talk, &context, &hours) == HCNN_OK && hours == HCNN_HOURS_UNKNOWN);
}

static hcnn_status install(hcnn_updater *updater) {
    CHECK(hcnn_update_begin(updater, model_size) == HCNN_OK);
    CHECK(hcnn_update_write(updater, embedded, 21) == HCNN_OK);
    CHECK(hcnn_update_write(updater, embedded + 21, model_size - 21) == HCNN_OK);
    return hcnn_update_commit(updater);
}

static void test_updating(void) {
    static board state = {.write_size = 16};
    hcnn_device device = {
        .struct_size = sizeof device,
        .context = &state,
        .memory_size = sizeof memory,
        .slot_count = 2,
        .slot_size = SLOT_SIZE,
        .page_size = PAGE_SIZE,
        .read = read_slot,
        .write = write_bytes,
        .send = send_byte,
        .accept = accept_model,
    };
    hcnn_updater *updater = NULL;
    size_t size = hcnn_updater_size();
    CHECK(hcnn_updater_open(&device, updater_memory, size, &updater) == HCNN_NULL_POINTER);
    device.erase = erase_page;
    CHECK(hcnn_updater_open(&device, updater_memory, size - 1, &updater) == HCNN_MEMORY_TOO_SMALL);
    CHECK(hcnn_updater_open(&device, updater_memory, size, &updater) == HCNN_OK);

    const void *model = NULL;
    CHECK(hcnn_update_begin(updater, SLOT_SIZE + 1) == HCNN_TOO_LARGE);
    CHECK(install(updater) == HCNN_REJECTED);
    CHECK(hcnn_active_model(&device, &model, &size) == HCNN_ERASED);
    state.accepts = true;
    for (int slot = 0; slot < 2; slot++) {
        CHECK(install(updater) == HCNN_OK);
        CHECK(hcnn_active_model(&device, &model, &size) == HCNN_OK && model == state.slots[slot]);
        CHECK(memcmp(model, embedded, model_size) == 0);
    }

    hcnn_progress progress = HCNN_RELOAD;
    CHECK(hcnn_updater_receive(updater, 'a', &progress) == HCNN_OK);
    CHECK(progress == HCNN_BYTE_IGNORED && state.sent_size == 0);
    CHECK(hcnn_updater_receive(updater, 0x02, &progress) == HCNN_OK);
    CHECK(hcnn_updater_receive(updater, '\n', &progress) == HCNN_OK);
    CHECK(progress == HCNN_BYTE_TAKEN && state.sent_size > 0);
}

int main(void) {
    // The header's length field, on a little-endian host.
    memcpy(&model_size, embedded + 8, sizeof model_size);
    test_opening();
    test_answering();
    test_deciding();
    test_conversing();
    test_updating();
    puts("ok");
    return 0;
}
