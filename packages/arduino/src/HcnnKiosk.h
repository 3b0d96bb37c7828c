// Answers typed questions from a model in flash. hcnn.h has the C functions beneath it.
#ifndef HCNN_KIOSK_H
#define HCNN_KIOSK_H

#include <Arduino.h>

#if defined(CONFIG_IDF_TARGET_ESP32) || defined(CONFIG_IDF_TARGET_ESP32S3)
#if !__has_include("esp32/libhcnn.a")
#error                                                                                             \
    "this copy of hcnn was packaged without the ESP32's and ESP32-S3's archives; take a release's"
#endif
#elif defined(__AVR__) || defined(__XTENSA__)
#error "hcnn needs a Cortex-M or RISC-V board, an ESP32 or an ESP32-S3"
#endif

#include "hcnn.h"

// One model, and one visitor's conversation with it.
class HcnnKiosk {
  public:
    HcnnKiosk() = default;
    HcnnKiosk(const HcnnKiosk &) = delete;
    HcnnKiosk &operator=(const HcnnKiosk &) = delete;
    ~HcnnKiosk();

    // Checks the array that `trainer export --format c` wrote, and takes its memory from the heap.
    // The model is used in place. On failure it returns false, and error() says why.
    bool begin(const void *model, size_t size);
    const char *error() const;

    // Replies to a question, which follows on from the last. A number picks one of the choices.
    // Returns answered(). If there is no memory for its stack, it has no reply, and error() says
    // so.
    bool ask(const String &question);
    // Replies to the last reply's choice at `place`, from 0. Past the last, nothing changes and it
    // returns false.
    bool pick(size_t place);
    // Starts a new visitor, whose language is to be detected.
    void reset();
    // Replies in a language such as "fr" until reset(). Returns false if the model lacks it.
    bool setLanguage(const String &code);
    // Sets the local time, for opening hours and dated answers. It does not run on, so call this
    // before each question. A time that does not exist clears it, and returns false.
    bool setTime(const hcnn_time &now);
    // With no time, as after begin(), every answer exists and is its plain text.
    void clearTime();

    // False when the last reply offers choices in place of an answer, or declines.
    bool answered() const;
    // What to show the visitor, above any choices.
    String text() const;
    // The answer's own question, or empty. Show it, so that a visitor sees when it is not theirs.
    String understood() const;
    // The answer's name in the sheet, which stays when its wording changes; or empty.
    String label() const;
    // The table's row that the answer is about, or empty.
    String row() const;
    String language() const;
    // Whether the answer's place is open at the time that was asked about, or else now.
    hcnn_hours hours() const;
    // From 0 to 1.
    float confidence() const;
    // The guesses in place of an answer, or else a second question and the follow-ups.
    size_t choiceCount() const;
    // The words for a choice's button.
    String choice(size_t place) const;

  private:
    void *memory_ = nullptr;
    hcnn_engine *engine_ = nullptr;
    hcnn_status status_ = HCNN_ERASED;
    hcnn_conversation conversation_ = {};
    hcnn_context visitor_ = {};
    hcnn_turn turn_ = {};
    bool hasReply_ = false;
    bool hadStack_ = true;
};

#endif
