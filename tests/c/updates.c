// Locking, and signed updates on flash with mixed pages and 32-byte writes, under an open engine.
// Usage: updates PUBLIC_KEY FIRST SECOND UNSIGNED ALTERED. Prints "ok" if every check holds.
#include "board.h"

enum { SMALL_PAGE = 1024, LARGE_PAGE = 12 * 1024, WRITE_SIZE = 32 };

static board state = {.write_size = WRITE_SIZE};
static uint64_t memory[1024];

static size_t read_file(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

// The first slot starts with its small pages, and the second ends with them.
static uint32_t page_size_at(void *context, uint32_t slot, uint32_t offset) {
    (void)context;
    return offset == (slot == 0 ? SLOT_SIZE - LARGE_PAGE : 0) ? LARGE_PAGE : SMALL_PAGE;
}

static bool erase_page(void *context, uint32_t slot, uint32_t offset) {
    if (!state.is_protected) {
        memset(state.slots[slot] + offset, 0xFF, page_size_at(context, slot, offset));
    }
    return !state.is_protected;
}

static hcnn_text cause(void *context) {
    (void)context;
    return (hcnn_text){"WRPERR", 6};
}

static const hcnn_device device = {
    .struct_size = sizeof device,
    .context = &state,
    .memory_size = sizeof memory,
    .slot_count = 2,
    .slot_size = SLOT_SIZE,
    .read = read_slot,
    .erase = erase_page,
    .write = write_bytes,
    .send = send_byte,
    .page_size_at = page_size_at,
    .cause = cause,
    .write_size = WRITE_SIZE,
};

static hcnn_status install(hcnn_updater *updater, const char *path) {
    static uint8_t file[SLOT_SIZE];
    size_t size = read_file(path, file, sizeof file);
    CHECK(hcnn_update_begin(updater, (uint32_t)size) == HCNN_OK);
    CHECK(hcnn_update_write(updater, NULL, 0) == HCNN_OK);
    CHECK(hcnn_update_write(updater, file, size) == HCNN_OK);
    return hcnn_update_commit(updater);
}

static hcnn_engine *open_active(hcnn_conversation *talk, const char *version) {
    const void *model = NULL;
    size_t size = 0;
    hcnn_engine *engine = NULL;
    hcnn_info info;
    CHECK(hcnn_active_model(&device, &model, &size) == HCNN_OK);
    CHECK(hcnn_open(model, size, memory, sizeof memory, &engine) == HCNN_OK);
    CHECK(hcnn_conversation_open(engine, model, size, talk) == HCNN_OK);
    CHECK(hcnn_get_info(engine, &info) == HCNN_OK);
    CHECK(memcmp(info.content_version.bytes, version, strlen(version)) == 0);
    return engine;
}

static void check_each_call(hcnn_engine *engine, hcnn_conversation *talk, hcnn_status expected) {
    hcnn_context context;
    hcnn_result result;
    hcnn_reply reply;
    hcnn_turn turn;
    hcnn_info info;
    size_t length = 0;
    CHECK(hcnn_context_reset(&context) == HCNN_OK);
    CHECK(hcnn_reset(engine) == expected && hcnn_push(engine, NULL, 0) == expected);
    CHECK(hcnn_get_info(engine, &info) == expected);
    CHECK(hcnn_answer(engine, &result, NULL, 0) == expected);
    CHECK(hcnn_decide(engine, &reply, NULL, 0, NULL, 0) == expected);
    CHECK(hcnn_converse(engine, talk, &context, NULL, 0, &turn) == expected);
    CHECK(hcnn_turn_text(talk, &context, NULL, 0, &length) == expected);
}

// Sends the frame that begins a file of 0 bytes, and looks for `words` in the reply.
static bool begin_is_refused(hcnn_updater *updater, const char *words) {
    static const uint8_t begin[] = {0x02, 'B', 0, 0, 0, 0, 0x34, 0xFC, 0x11, 0xE4, '\n'};
    hcnn_progress progress = HCNN_BYTE_IGNORED;
    state.sent_size = 0;
    for (size_t i = 0; i < sizeof begin; i++) {
        CHECK(hcnn_updater_receive(updater, begin[i], &progress) == HCNN_OK);
    }
    CHECK(state.sent_size > 0);
    return strstr(state.sent, words) != NULL;
}

int main(int argc, char **argv) {
    static uint8_t public_key[32];
    static uint64_t updater_memory[64];
    hcnn_updater *updater = NULL;
    hcnn_conversation talk;
    CHECK(argc == 6 && read_file(argv[1], public_key, sizeof public_key) == sizeof public_key);
    CHECK(hcnn_updater_open(&device, updater_memory, sizeof updater_memory, &updater) == HCNN_OK);
    CHECK(hcnn_updater_set_locked(NULL, true) == HCNN_NULL_POINTER);
    CHECK(!begin_is_refused(updater, "locked"));
    CHECK(hcnn_updater_set_locked(updater, true) == HCNN_OK && begin_is_refused(updater, "locked"));
    CHECK(hcnn_updater_set_locked(updater, false) == HCNN_OK);
    CHECK(!begin_is_refused(updater, "locked"));

    // With a key, a locked port leaves the decision to the signature.
    CHECK(hcnn_updater_set_locked(updater, true) == HCNN_OK);
    CHECK(hcnn_updater_require_signature(updater, NULL) == HCNN_NULL_POINTER);
    CHECK(hcnn_updater_require_signature(updater, public_key) == HCNN_OK);
    CHECK(!begin_is_refused(updater, "locked"));

    CHECK(install(updater, argv[2]) == HCNN_OK);
    hcnn_engine *engine = open_active(&talk, "old");
    CHECK(install(updater, argv[4]) == HCNN_UNSIGNED);
    CHECK(install(updater, argv[5]) == HCNN_WRONG_SIGNATURE);
    check_each_call(engine, &talk, HCNN_OK);
    CHECK(install(updater, argv[3]) == HCNN_OK);
    check_each_call(engine, &talk, HCNN_MODEL_GONE);
    engine = open_active(&talk, "new");
    CHECK(install(updater, argv[2]) == HCNN_OLDER);
    check_each_call(engine, &talk, HCNN_OK);

    state.is_protected = true;
    CHECK(begin_is_refused(updater, "erased or written: WRPERR"));
    puts("ok");
    return 0;
}
