#include "console.h"

#include <stdio.h>

#include "hcnn.h"
#include "model.h"

enum { MAX_QUESTION = 256, MAX_TEXT = 2048, DELETE = 0x7F };

static uint64_t memory[MODEL_MEMORY_SIZE / sizeof(uint64_t)];
static hcnn_engine *engine;
static hcnn_conversation conversation;
static hcnn_context visitor;

static char question[MAX_QUESTION];
static size_t typed; // counts on beyond the buffer
static char previous;
static bool echoes;

static bool is_control(char byte) {
    return (unsigned char)byte < ' ' || byte == DELETE;
}

// `length` is that of the whole text, which the buffer may have cut short.
static void print_line(const char *text, size_t length) {
    for (; *text != '\0'; text++) {
        putchar(is_control(*text) && *text != '\n' ? ' ' : (unsigned char)*text);
    }
    printf("%s\n", length < MAX_TEXT ? "" : "...");
}

static void reply(void) {
    static char text[MAX_TEXT];
    size_t length = 0;
    hcnn_turn turn;
    // For opening hours and dated answers, give your clock's time to hcnn_set_time here.
    hcnn_status status = hcnn_converse(engine, &conversation, &visitor, question, typed, &turn);
    if (status != HCNN_OK) {
        printf("%s\n", hcnn_status_text(status));
        return;
    }
    // To open a door or light a lamp, act on turn.label, which stays when the wording changes.
    hcnn_turn_understood(&conversation, &visitor, text, sizeof text, &length);
    if (length > 0) {
        printf("Q: ");
        print_line(text, length);
    }
    hcnn_turn_text(&conversation, &visitor, text, sizeof text, &length);
    print_line(text, length);
    for (size_t place = 0; place < turn.choice_count; place++) {
        hcnn_topic topic;
        hcnn_turn_choice(&conversation, &visitor, place, &topic, text, sizeof text, &length);
        printf("  %u. ", (unsigned)place + 1);
        print_line(text, length);
    }
}

static void echo_text(const char *text) {
    if (echoes) {
        printf("%s", text);
    }
}

static void end_line(void) {
    echo_text("\n");
    if (typed == 0) {
        hcnn_context_reset(&visitor);
    } else if (typed > MAX_QUESTION) {
        printf("That is too long. Please ask in fewer words.\n");
    } else {
        reply();
    }
    typed = 0;
    echo_text("> ");
}

// All of a character's bytes go together.
static void erase_character(void) {
    do {
        typed--;
    } while (typed > 0 && typed < MAX_QUESTION && (question[typed] & 0xC0) == 0x80);
    echo_text("\b \b");
}

bool console_open(bool echo) {
    hcnn_status status = hcnn_open(model, MODEL_SIZE, memory, sizeof memory, &engine);
    if (status == HCNN_OK) {
        status = hcnn_conversation_open(engine, model, MODEL_SIZE, &conversation);
    }
    if (status != HCNN_OK) {
        printf("%s\n", hcnn_status_text(status));
        return false;
    }
    hcnn_context_reset(&visitor);
    echoes = echo;
    echo_text("Type a question, or the number of a choice.\n> ");
    return true;
}

void console_receive(char byte) {
    // Terminals end a line with CR, LF or both.
    if (byte == '\r' || (byte == '\n' && previous != '\r')) {
        end_line();
    } else if ((byte == '\b' || byte == DELETE) && typed > 0) {
        erase_character();
    } else if (byte == '\t' || !is_control(byte)) {
        if (typed < MAX_QUESTION) {
            question[typed] = byte;
        }
        typed++;
        echo_text((char[]){byte, '\0'});
    }
    previous = byte;
}
