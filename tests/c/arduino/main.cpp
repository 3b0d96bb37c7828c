// Checks the Arduino class with the town hall's model, and then runs the sketch on standard input.
// Its argument is a model whose answer "menu" has ten choices.
#include <cassert>
#include <cstring>

#include "Kiosk.ino" // NOLINT(bugprone-suspicious-include)

StandardStreams Serial;

// Stands in for sbrk on the UNO R4, where the heap ends so far below the stack.
static ptrdiff_t free_bytes = 16384;
extern "C" void *heap_end(ptrdiff_t /*increment*/) {
    return static_cast<char *>(__builtin_frame_address(0)) - free_bytes;
}

static void check_without_a_model(HcnnKiosk &own) {
    assert(!own.ask("wifi") && !own.pick(0) && !own.setLanguage("es"));
    assert(own.text() == "" && own.label() == "" && own.choice(0) == "");
    assert(!own.setTime({2027, 3, 12, 10, 0}) && own.hours() == HCNN_HOURS_UNKNOWN);
}

static void check_the_class() {
    HcnnKiosk own;
    check_without_a_model(own);
    assert(own.begin(model, MODEL_SIZE) && own.text() == "");

    assert(own.ask("I need a copy of a certificate") && own.choiceCount() == 3);
    assert(own.confidence() > 0.5F && own.choice(1) == "Marriage certificate");
    assert(!own.pick(3) && own.choice(3) == "" && own.label() == "certificate");
    assert(own.pick(1) && own.label() == "marriage");

    assert(!own.setLanguage("xx") && own.setLanguage("es"));
    assert(own.ask("where is the tax office") && own.row() == "tax" && own.language() == "es");
    own.reset();
    assert(own.text() == "" && own.ask("where is the tax office") && own.language() == "en");
    assert(!own.ask("") && !own.answered() && own.label() == "");

    assert(own.ask("when is the tax office open") && own.hours() == HCNN_HOURS_UNKNOWN);
    assert(own.setTime({2027, 3, 12, 10, 0}) && own.hours() == HCNN_HOURS_OPEN);
    assert(strstr(own.text().c_str(), "Open now, until 2 pm.") != nullptr);
    assert(own.setTime({2027, 3, 12, 14, 0}) && own.hours() == HCNN_HOURS_CLOSED);
    own.clearTime();
    assert(own.hours() == HCNN_HOURS_UNKNOWN);

    assert(!own.begin(model, MODEL_SIZE / 2));
    assert(strcmp(own.error(), hcnn_status_text(HCNN_TRUNCATED)) == 0);
    check_without_a_model(own);
}

static void check_a_full_heap() {
    HcnnKiosk own;
    assert(own.begin(model, MODEL_SIZE) && own.ask("where are the toilets"));
    free_bytes = 2048;
    assert(!own.ask("where are the toilets") && own.text() == "");
    assert(!own.begin(model, MODEL_SIZE) && strstr(own.error(), "stack") != nullptr);
    free_bytes = 16384;
}

static void check_the_tenth_button(const char *path) {
    static unsigned char bytes[1024 * 1024];
    FILE *file = fopen(path, "rb");
    HcnnKiosk own;
    assert(own.begin(bytes, fread(bytes, 1, sizeof bytes, file)) && fclose(file) == 0);
    assert(own.ask("Show me everything") && own.pick(9) && own.label() == "wifi");
}

int main(int /*count*/, char **arguments) {
    check_the_class();
    check_a_full_heap();
    check_the_tenth_button(arguments[1]);
    setup();
    while (StandardStreams::available() > 0) {
        loop();
    }
}
