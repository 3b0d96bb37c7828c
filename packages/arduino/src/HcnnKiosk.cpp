#include "HcnnKiosk.h"

#include <stdlib.h>

#ifdef ARDUINO_ARCH_RENESAS
extern "C" void *sbrk(ptrdiff_t increment);
#endif

namespace {

// The UNO R4 reserves 1 KiB of stack. Beyond that it grows, unchecked, towards the heap's end.
bool hasStack() {
#ifdef ARDUINO_ARCH_RENESAS
    const uintptr_t needed = 6144;
    const uintptr_t stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    return stack - reinterpret_cast<uintptr_t>(sbrk(0)) >= needed;
#else
    return true;
#endif
}

// Not every core's String can be made from a pointer and a length.
String copied(hcnn_text text) {
    String copy;
    copy.reserve(text.length);
    for (size_t i = 0; i < text.length; i++) {
        copy += text.bytes[i];
    }
    return copy;
}

// Calls `write` once to learn the length, and again for the text.
template <typename Write> String written(Write write) {
    size_t length = 0;
    if (write(nullptr, 0, &length) != HCNN_OK) {
        return String();
    }
    char *buffer = static_cast<char *>(malloc(length + 1));
    if (buffer == nullptr) {
        return String();
    }
    write(buffer, length + 1, &length);
    String text(buffer);
    free(buffer);
    return text;
}

} // namespace

HcnnKiosk::~HcnnKiosk() {
    free(memory_);
}

bool HcnnKiosk::begin(const void *model, size_t size) {
    free(memory_);
    memory_ = nullptr;
    reset();
    size_t needed = 0;
    hadStack_ = hasStack();
    status_ = hadStack_ ? hcnn_memory_size(model, size, &needed) : HCNN_MEMORY_TOO_SMALL;
    if (status_ != HCNN_OK) {
        return false;
    }
    // The ESP32's malloc aligns to only four bytes.
    memory_ = malloc(needed + HCNN_ALIGNMENT);
    hadStack_ = hasStack();
    if (memory_ == nullptr || !hadStack_) {
        status_ = HCNN_MEMORY_TOO_SMALL;
        return false;
    }
    const size_t padding = -reinterpret_cast<uintptr_t>(memory_) % HCNN_ALIGNMENT;
    status_ = hcnn_open(model, size, static_cast<char *>(memory_) + padding, needed, &engine_);
    if (status_ == HCNN_OK) {
        status_ = hcnn_conversation_open(engine_, model, size, &conversation_);
    }
    return status_ == HCNN_OK;
}

const char *HcnnKiosk::error() const {
    return hadStack_ ? hcnn_status_text(status_) : "the heap leaves less than 6 KiB for the stack";
}

bool HcnnKiosk::ask(const String &question) {
    // A String whose allocation failed has no buffer.
    const char *text = question.length() > 0 ? question.c_str() : "";
    turn_ = hcnn_turn();
    hadStack_ = hasStack();
    hasReply_ = status_ == HCNN_OK && hadStack_ &&
                hcnn_converse(engine_, &conversation_, &visitor_, text, question.length(),
                              &turn_) == HCNN_OK;
    return answered();
}

bool HcnnKiosk::pick(size_t place) {
    return place < choiceCount() && hcnn_pick(&conversation_, &visitor_, place, &turn_) == HCNN_OK;
}

void HcnnKiosk::reset() {
    hcnn_context_reset(&visitor_);
    turn_ = hcnn_turn();
    hasReply_ = false;
}

bool HcnnKiosk::setLanguage(const String &code) {
    return status_ == HCNN_OK &&
           hcnn_set_language(&conversation_, &visitor_, code.c_str(), code.length()) == HCNN_OK;
}

bool HcnnKiosk::setTime(const hcnn_time &now) {
    return status_ == HCNN_OK && hcnn_set_time(&conversation_, &now) == HCNN_OK;
}

void HcnnKiosk::clearTime() {
    setTime(hcnn_time());
}

bool HcnnKiosk::answered() const {
    return turn_.outcome == HCNN_ANSWERED;
}

String HcnnKiosk::text() const {
    if (!hasReply_) {
        return String();
    }
    return written([this](char *buffer, size_t capacity, size_t *length) {
        return hcnn_turn_text(&conversation_, &visitor_, buffer, capacity, length);
    });
}

String HcnnKiosk::understood() const {
    if (!answered()) {
        return String();
    }
    return written([this](char *buffer, size_t capacity, size_t *length) {
        return hcnn_turn_understood(&conversation_, &visitor_, buffer, capacity, length);
    });
}

String HcnnKiosk::label() const {
    return copied(turn_.label);
}

String HcnnKiosk::row() const {
    return copied(turn_.row);
}

String HcnnKiosk::language() const {
    return copied(turn_.language);
}

hcnn_hours HcnnKiosk::hours() const {
    hcnn_hours hours = HCNN_HOURS_UNKNOWN;
    if (answered()) {
        hcnn_turn_open(&conversation_, &visitor_, &hours);
    }
    return hours;
}

float HcnnKiosk::confidence() const {
    return turn_.confidence;
}

size_t HcnnKiosk::choiceCount() const {
    return turn_.choice_count;
}

String HcnnKiosk::choice(size_t place) const {
    if (place >= choiceCount()) {
        return String();
    }
    return written([this, place](char *buffer, size_t capacity, size_t *length) {
        hcnn_topic topic;
        return hcnn_turn_choice(&conversation_, &visitor_, place, &topic, buffer, capacity, length);
    });
}
