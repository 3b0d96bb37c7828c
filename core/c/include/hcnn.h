/*
 * hcnn: answers typed questions from a model in flash, with no heap and no globals.
 *
 * Later releases may add functions, status codes and fields at the end of a struct, so compile
 * against the header that came with the archive.
 *
 * Generated from core/c/src. To refresh it: UPDATE_HEADER=1 cargo test -p hcnn-c
 */

#ifndef HCNN_H
#define HCNN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The alignment, in bytes, of the memory given to `hcnn_open` and `hcnn_updater_open`. An array of
// `uint64_t` has it.
#define HCNN_ALIGNMENT 8

// The bytes that hold any masked question, and its NUL.
#define HCNN_MASKED_SIZE 257

// The most choices that are offered in place of an answer.
#define HCNN_MAX_CHOICES 3

// An engine. It lives in the caller's memory, which must not move, and needs no closing.
typedef struct hcnn_engine hcnn_engine;

// An updater. It lives in the caller's memory and needs no closing.
typedef struct hcnn_updater hcnn_updater;

// `HCNN_OK`, or why a call failed. Later releases may add codes.
typedef int32_t hcnn_status;

// A model's tables, follow-ups and languages, and the time. It points into the engine's memory and the model.
typedef struct hcnn_conversation {
  size_t opaque[22];
  uint32_t more_opaque[8];
} hcnn_conversation;

// One visitor's conversation so far. It holds no pointer, and may be copied.
typedef struct hcnn_context {
  uint32_t opaque[5];
} hcnn_context;

// What a question gets.
typedef int32_t hcnn_outcome;

// UTF-8 inside the model, NOT NUL-terminated: `printf("%.*s", (int)text.length, text.bytes)`.
typedef struct hcnn_text {
  // Never null.
  const char *bytes;
  // In bytes.
  size_t length;
} hcnn_text;

// The reply to one question of a conversation. `hcnn_turn_text` gives its words.
typedef struct hcnn_turn {
  // `HCNN_ANSWERED`, `HCNN_CHOICES` or `HCNN_DECLINED`.
  hcnn_outcome outcome;
  // The answer's label, or empty when there is no answer.
  struct hcnn_text label;
  // The id of the row that it is about, or else its name; or empty.
  struct hcnn_text row;
  // The code of the conversation's language.
  struct hcnn_text language;
  // From 0 to 1.
  float confidence;
  // The guesses in place of an answer; or a second question that came with the first, and the
  // answer's follow-ups. They may be more than three.
  size_t choice_count;
} hcnn_turn;

// What a choice, a tile or a listed answer leads to.
typedef struct hcnn_topic {
  // The answer's label.
  struct hcnn_text label;
  // The row's id, or else its name; or empty.
  struct hcnn_text row;
} hcnn_topic;

// The date and the time on the wall where the kiosk stands.
typedef struct hcnn_time {
  // From 2000 to 2099.
  uint16_t year;
  // From 1 to 12.
  uint8_t month;
  // From 1.
  uint8_t day;
  // From 0 to 23.
  uint8_t hour;
  // From 0 to 59.
  uint8_t minute;
} hcnn_time;

// Whether a place is open.
typedef int32_t hcnn_hours;

// Facts about a model.
typedef struct hcnn_info {
  // The owner's name for this edition of the content.
  struct hcnn_text content_version;
  // The number of answers.
  size_t answer_count;
  // The model's length in bytes.
  size_t size;
  // The least confidence that the model answers, unless `hcnn_set_threshold` overrides it.
  float threshold;
} hcnn_info;

// The reply to a question.
typedef struct hcnn_result {
  // False when the model declines.
  bool answered;
  // The answer's label, or empty when the model declines.
  struct hcnn_text label;
  // The answer's text, or the model's words for declining.
  struct hcnn_text text;
  // From 0 to 1. The model declines below its threshold.
  float confidence;
  // How many guesses were written to `top`.
  size_t top_count;
} hcnn_result;

// One of the model's answers.
typedef struct hcnn_guess {
  // Its number in this model. Act on `label`, which stays the same from one model to the next.
  size_t index;
  // Its name as the training file spells it.
  struct hcnn_text label;
  // What to show the visitor.
  struct hcnn_text text;
  // From 0 to 1.
  float probability;
} hcnn_guess;

// The reply to a question, for a program that shows choices.
typedef struct hcnn_reply {
  // `HCNN_ANSWERED`, `HCNN_CHOICES` or `HCNN_DECLINED`.
  hcnn_outcome outcome;
  // The answer's label, or empty when there is no answer.
  struct hcnn_text label;
  // The answer's text, the words above the choices, or the model's words for declining.
  struct hcnn_text text;
  // From 0 to 1.
  float confidence;
  // How many choices were written to `choices`.
  size_t choice_count;
  // How many guesses were written to `top`.
  size_t top_count;
} hcnn_reply;

// An answer that the visitor may pick.
typedef struct hcnn_choice {
  // What to show on its button: the answer's first question, or else its label.
  struct hcnn_text question;
  // The answer's name as the training file spells it.
  struct hcnn_text label;
  // What to show the visitor who picks it.
  struct hcnn_text text;
} hcnn_choice;

// The keeper's settings under `[screen]`. A model that lacks them has the usual colour and idle
// time, empty words and no tiles.
typedef struct hcnn_screen {
  // That of the top and of the buttons, as 0xRRGGBB.
  uint32_t colour;
  // How long after the last touch to start again; 0 for never.
  uint32_t idle_seconds;
  // Whether to show `hcnn_complete`'s questions during typing.
  bool suggests;
  // How many tiles exist today.
  size_t tile_count;
  // The name at the top.
  struct hcnn_text title;
  // The heading above the field.
  struct hcnn_text welcome;
  // What an empty field says.
  struct hcnn_text field;
  // The key that asks.
  struct hcnn_text ask;
  // Where to turn when the kiosk does not know, in Markdown.
  struct hcnn_text help;
  // The warning before the idle reset.
  struct hcnn_text idle;
  // What tells visitors that their questions are kept. Show it if you keep them.
  struct hcnn_text notice;
  // The keyboard: a character a key, with a line feed between rows and a tab between layers.
  struct hcnn_text keys;
} hcnn_screen;

// A valid model that awaits your verdict. The file is `header`, `body` and `trailer` in that order.
typedef struct hcnn_candidate {
  // Facts about the model.
  struct hcnn_info info;
  // The model's first bytes, which are written to flash last.
  const uint8_t *header;
  // Their number.
  size_t header_size;
  // The rest of the model, in flash.
  const uint8_t *body;
  // Its length.
  size_t body_size;
  // Whatever followed the model in the file: the place for a signature.
  const uint8_t *trailer;
  // Its length, which may be 0.
  size_t trailer_size;
} hcnn_candidate;

// The device, as the updater sees it. Slots are numbered 0 and 1, and offsets count from the start
// of a slot. A callback must not call the updater.
typedef struct hcnn_device {
  // `sizeof(hcnn_device)`, which lets later releases add fields.
  size_t struct_size;
  // Passed to every callback.
  void *context;
  // The `memory_size` that you give `hcnn_open`. A model that needs more is refused.
  size_t memory_size;
  // 2, or 1 to refuse updates.
  uint32_t slot_count;
  // Bytes in a slot: a whole number of pages.
  uint32_t slot_size;
  // Bytes that one `erase` clears: a multiple of 16.
  uint32_t page_size;
  // Returns the address at which the whole slot can be read, or null on failure. Models run in
  // place, so the flash must be memory-mapped.
  const void *(*read)(void *context, uint32_t slot);
  // Erases the page at `offset`, and returns true on success.
  bool (*erase)(void *context, uint32_t slot, uint32_t offset);
  // Programs erased flash, and returns true on success. `offset` and `size` are multiples of 16
  // and of `write_size`, the bytes may span pages, and `bytes` may have any alignment.
  bool (*write)(void *context, uint32_t slot, uint32_t offset, const uint8_t *bytes, size_t size);
  // Sends one byte of a reply. Only `hcnn_updater_receive` needs it.
  void (*send)(void *context, uint8_t byte);
  // Returns true to let a valid model replace the running one. If null, every one may.
  bool (*accept)(void *context, const struct hcnn_candidate *candidate);
  // For flash whose pages differ: returns the size of the one that starts at `offset`. If null,
  // each has `page_size`.
  uint32_t (*page_size_at)(void *context, uint32_t slot, uint32_t offset);
  // Returns words, in UTF-8, for why a callback has just failed, which `trainer push` then shows.
  // It may be null.
  struct hcnn_text (*cause)(void *context);
  // 32 for flash that writes 32 bytes at once, as the STM32H7's does. 0 stands for 16.
  uint32_t write_size;
} hcnn_device;

// What `hcnn_updater_receive` did with a byte.
typedef int32_t hcnn_progress;

// The answer has no hours, no time is set, or the time that was asked about is unclear.
#define HCNN_HOURS_UNKNOWN 0

// It is open.
#define HCNN_HOURS_OPEN 1

// It is closed.
#define HCNN_HOURS_CLOSED 2

// The model says that it does not know.
#define HCNN_DECLINED 0

// The best guess is given as the answer.
#define HCNN_ANSWERED 1

// No guess is sure enough to give, but some are worth offering.
#define HCNN_CHOICES 2

// Success.
#define HCNN_OK 0

// A required pointer or callback is null.
#define HCNN_NULL_POINTER 1

// A pointer lacks the alignment of its type, or memory lacks `HCNN_ALIGNMENT`.
#define HCNN_MISALIGNED 2

// The memory is too small for the model or the updater.
#define HCNN_MEMORY_TOO_SMALL 3

// A number is outside its range.
#define HCNN_OUT_OF_RANGE 4

// The flash holds no model.
#define HCNN_ERASED 10

// The bytes are not a model.
#define HCNN_NOT_A_MODEL 11

// The model needs a later release of this library, or one that is built with passages.
#define HCNN_UNSUPPORTED 12

// The model is cut short.
#define HCNN_TRUNCATED 13

// The model's checksum is wrong.
#define HCNN_DAMAGED 14

// The model's checksum is right but its content is impossible.
#define HCNN_INVALID 15

// An update has erased the model that the engine was opened with.
#define HCNN_MODEL_GONE 16

// The model's text is compressed, so only a conversation can give it.
#define HCNN_COMPRESSED 17

// The device has one slot only.
#define HCNN_NO_SPARE_SLOT 20

// The model is larger than a slot.
#define HCNN_TOO_LARGE 21

// No transfer has begun, or its bytes do not add up to its length.
#define HCNN_OUT_OF_ORDER 22

// A flash callback failed, or the flash did not keep what was written.
#define HCNN_FLASH_FAILED 23

// The `accept` callback said no.
#define HCNN_REJECTED 24

// The updater has a key, and the model has no signature.
#define HCNN_UNSIGNED 25

// Another key signed the model, or it has been altered since.
#define HCNN_WRONG_SIGNATURE 26

// The model's sequence number is below the running model's.
#define HCNN_OLDER 27

// The byte is no part of an update: it belongs to your console.
#define HCNN_BYTE_IGNORED 0

// The byte was part of an update.
#define HCNN_BYTE_TAKEN 1

// The old model may be gone. Call `hcnn_active_model` and `hcnn_open` before the next question.
#define HCNN_RELOAD 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Replies to the last reply's choice at `place`, from 0, and moves `context` on. Past the last it
// gives `HCNN_OUT_OF_RANGE`, and changes nothing.
hcnn_status hcnn_pick(const struct hcnn_conversation *conversation,
                      struct hcnn_context *context,
                      size_t place,
                      struct hcnn_turn *turn);

// Replies with the answer that has `topic`'s label, and moves `context` on. An answer that uses a
// table needs a row, and any other an empty one. For a topic that the model lacks, or lacks today,
// it gives `HCNN_OUT_OF_RANGE`, and changes nothing.
hcnn_status hcnn_give(const struct hcnn_conversation *conversation,
                      struct hcnn_context *context,
                      const struct hcnn_topic *topic,
                      struct hcnn_turn *turn);

// Suggests up to `HCNN_MAX_CHOICES` whole questions for what has been `typed` so far. They are the
// `*count` choices of `*offer`, for `hcnn_turn_choice`. If the visitor takes one, pass `offer` to
// `hcnn_pick`, and carry on with it in place of `context`.
//
// It reads every question and every row's names, so call it when the typing pauses.
hcnn_status hcnn_complete(struct hcnn_engine *engine,
                          const struct hcnn_conversation *conversation,
                          const struct hcnn_context *context,
                          const char *typed,
                          size_t length,
                          struct hcnn_context *offer,
                          size_t *count);

// Describes the one at `place`, from 0, of all today's answers, for `hcnn_give`, and writes its
// question as `hcnn_turn_text` does. An answer that uses a table comes once for each row, and a
// follow-up does not come. Past the last it gives `HCNN_OUT_OF_RANGE`.
hcnn_status hcnn_list_answer(const struct hcnn_conversation *conversation,
                             const struct hcnn_context *context,
                             size_t place,
                             struct hcnn_topic *topic,
                             char *buffer,
                             size_t capacity,
                             size_t *length);

// Finds the conversation of the `model` that `engine` was opened with. A model with no tables,
// follow-ups or languages has one too, for small talk and opening hours. It starts with no time.
hcnn_status hcnn_conversation_open(const struct hcnn_engine *engine,
                                   const void *model,
                                   size_t model_size,
                                   struct hcnn_conversation *conversation);

// Starts a new visitor, whose language is to be detected. Call it before a context's first use.
hcnn_status hcnn_context_reset(struct hcnn_context *context);

// Sets `*code` to that of the model's language at `place`, from 0, which is the sheet's own. Past
// the last it gives `HCNN_OUT_OF_RANGE`.
hcnn_status hcnn_list_language(const struct hcnn_conversation *conversation,
                               size_t place,
                               struct hcnn_text *code);

// Makes every reply in `context` use a language, such as "fr". A code that the model lacks gives
// `HCNN_OUT_OF_RANGE`, and the language is then detected.
hcnn_status hcnn_set_language(const struct hcnn_conversation *conversation,
                              struct hcnn_context *context,
                              const char *code,
                              size_t length);

// Sets the time for opening hours and dated answers. It does not run on, so call this before each
// question. With a null `now`, or a time before the model was built, every answer exists and is its
// plain text. A time that does not exist has that effect too, and gives `HCNN_OUT_OF_RANGE`.
hcnn_status hcnn_set_time(struct hcnn_conversation *conversation, const struct hcnn_time *now);

// Replies to a whole question, and moves `context` on. A typed number picks a choice; for a button,
// call `hcnn_pick`.
hcnn_status hcnn_converse(struct hcnn_engine *engine,
                          const struct hcnn_conversation *conversation,
                          struct hcnn_context *context,
                          const char *question,
                          size_t length,
                          struct hcnn_turn *turn);

// Writes the last reply's text, with its row filled in, as `snprintf` would: `*length` is that of
// the whole text, and `buffer` gets as many whole characters as fit before a NUL. It may be null
// if `capacity` is 0.
hcnn_status hcnn_turn_text(const struct hcnn_conversation *conversation,
                           const struct hcnn_context *context,
                           char *buffer,
                           size_t capacity,
                           size_t *length);

// Says whether the last answer's place is open at the time or on the day that was asked about, or
// else now. The reply's text starts with the same in words.
hcnn_status hcnn_turn_open(const struct hcnn_conversation *conversation,
                           const struct hcnn_context *context,
                           hcnn_hours *hours);

// Writes the last answer's own question as `hcnn_turn_text` does, or nothing for small talk or if
// there was no answer. Show it with the answer, so that a visitor sees when it is not theirs.
hcnn_status hcnn_turn_understood(const struct hcnn_conversation *conversation,
                                 const struct hcnn_context *context,
                                 char *buffer,
                                 size_t capacity,
                                 size_t *length);

// Describes the last reply's choice at `place`, from 0, and writes the words for its button as
// `hcnn_turn_text` does. Past the last it gives `HCNN_OUT_OF_RANGE`.
hcnn_status hcnn_turn_choice(const struct hcnn_conversation *conversation,
                             const struct hcnn_context *context,
                             size_t place,
                             struct hcnn_topic *topic,
                             char *buffer,
                             size_t capacity,
                             size_t *length);

// The newest model format that this library reads.
uint32_t hcnn_format_version(void);

// Checks a model and sets `*size` to the bytes of memory that `hcnn_open` needs for it.
hcnn_status hcnn_memory_size(const void *model, size_t model_size, size_t *size);

// Checks a model and starts an engine in `memory`. On failure, `*engine` is null.
//
// The model may have any alignment, and `model_size` may cover a whole flash region. It is used in
// place, so it must stay as it is for as long as the engine and any `hcnn_text` are in use. Once an
// update has erased it, the engine's functions give `HCNN_MODEL_GONE`.
hcnn_status hcnn_open(const void *model,
                      size_t model_size,
                      void *memory,
                      size_t memory_size,
                      struct hcnn_engine **engine);

// Describes the engine's model.
hcnn_status hcnn_get_info(const struct hcnn_engine *engine, struct hcnn_info *info);

// Forgets the question, to start the next.
hcnn_status hcnn_reset(struct hcnn_engine *engine);

// Reads more of the question. A piece may have any length and may end inside a character.
// `text` may be null if `length` is 0, here and wherever a function takes text.
hcnn_status hcnn_push(struct hcnn_engine *engine, const char *text, size_t length);

// Sets the least confidence that is answered, from 0 to 1.
hcnn_status hcnn_set_threshold(struct hcnn_engine *engine, float threshold);

// Answers the text so far, or declines. More may be pushed afterwards. This is for a program that
// shows no choices: it declines where `hcnn_decide` offers them.
//
// Up to `top_capacity` guesses go to `top`, best first, even when the model declines. `top` may be
// null if `top_capacity` is 0. With compressed text it declines, and gives `HCNN_COMPRESSED`.
hcnn_status hcnn_answer(struct hcnn_engine *engine,
                        struct hcnn_result *result,
                        struct hcnn_guess *top,
                        size_t top_capacity);

// Sets `*sentence` to the part of a passage's text that answers the question best, for a screen to
// mark. `index` is a guess's. It is empty if no sentence stands out, or the model has no passages.
hcnn_status hcnn_best_sentence(struct hcnn_engine *engine,
                               size_t index,
                               struct hcnn_text *sentence);

// Writes what a log may keep of a question, as `hcnn_turn_text` does: one line of UTF-8, with
// `[email]` for each address and `[number]` for five or more digits. Names stay. `buffer` must not
// overlap `question`.
hcnn_status hcnn_mask(const char *question,
                      size_t question_length,
                      char *buffer,
                      size_t capacity,
                      size_t *length);

// Answers the text so far, offers choices, or declines. More may be pushed afterwards.
//
// Up to `choice_capacity` choices go to `choices`, and up to `top_capacity` guesses to `top`
// whatever the outcome, both best first. An array may be null if its capacity is 0. With
// compressed text it declines, and gives `HCNN_COMPRESSED`.
hcnn_status hcnn_decide(struct hcnn_engine *engine,
                        struct hcnn_reply *reply,
                        struct hcnn_choice *choices,
                        size_t choice_capacity,
                        struct hcnn_guess *top,
                        size_t top_capacity);

// Describes the screen, in the language of `context`.
hcnn_status hcnn_get_screen(const struct hcnn_conversation *conversation,
                            const struct hcnn_context *context,
                            struct hcnn_screen *screen);

// Describes today's starting question at `place`, from 0, for `hcnn_give`, and writes the words
// for its button as `hcnn_turn_text` does. Past the last it gives `HCNN_OUT_OF_RANGE`.
hcnn_status hcnn_list_tile(const struct hcnn_conversation *conversation,
                           const struct hcnn_context *context,
                           size_t place,
                           struct hcnn_topic *topic,
                           char *buffer,
                           size_t capacity,
                           size_t *length);

// The status in words, as a constant NUL-terminated string. Never null.
const char *hcnn_status_text(hcnn_status status);

// Finds the slot to run: the first if its model is usable, or else the second. Pass it to `hcnn_open`.
hcnn_status hcnn_active_model(const struct hcnn_device *device,
                              const void **model,
                              size_t *model_size);

// The bytes of memory that `hcnn_updater_open` needs: at most 512.
size_t hcnn_updater_size(void);

// Starts an updater in `memory`, with a copy of `*device`. On failure, `*updater` is null.
hcnn_status hcnn_updater_open(const struct hcnn_device *device,
                              void *memory,
                              size_t memory_size,
                              struct hcnn_updater **updater);

// Makes the updater take only models that are signed for this Ed25519 key, and are no older than
// the running one. `public_key` is the 32 bytes that `trainer keygen` printed, and must stay in
// place. A firmware that never calls this links no cryptography, given `--gc-sections`.
hcnn_status hcnn_updater_require_signature(struct hcnn_updater *updater, const uint8_t *public_key);

// While it is locked, `hcnn_updater_receive` takes only signed models, and with no key none at all.
// Lock it on any port that a visitor can reach, unless a button was held at start-up.
hcnn_status hcnn_updater_set_locked(struct hcnn_updater *updater, bool is_locked);

// Serves `trainer push`: give it every byte from the serial line. An update's own failures go to
// the sender, not into the status.
hcnn_status hcnn_updater_receive(struct hcnn_updater *updater,
                                 uint8_t byte,
                                 hcnn_progress *progress);

// Starts to install a file of `length` bytes that arrives by a transport of your own.
hcnn_status hcnn_update_begin(struct hcnn_updater *updater, uint32_t length);

// Takes the file's next bytes, in pieces of any size. The old model may go on answering.
hcnn_status hcnn_update_write(struct hcnn_updater *updater, const void *bytes, size_t size);

// Validates the model, asks `accept`, and switches to it. Whatever the status, call
// `hcnn_active_model` and `hcnn_open` before the next question.
hcnn_status hcnn_update_commit(struct hcnn_updater *updater);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HCNN_H */
