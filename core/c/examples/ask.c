#include "ask.h"

#include <stdio.h>

enum { TOP = 3 };

static void print_string(hcnn_text text) {
    putchar('"');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte < ' ' || byte == '"' || byte == '\\') {
            printf("\\u%04x", byte);
        } else {
            putchar(byte);
        }
    }
    putchar('"');
}

// Nine digits tell any two floats apart.
static void print_reply(const hcnn_reply *reply, const hcnn_choice *choices,
                        const hcnn_guess *top) {
    printf("{\"answer\":");
    if (reply->outcome == HCNN_ANSWERED) {
        print_string(reply->label);
    } else {
        printf("null");
    }
    printf(",\"text\":");
    print_string(reply->text);
    printf(",\"confidence\":%.9g,\"top\":[", (double)reply->confidence);
    for (size_t i = 0; i < reply->top_count; i++) {
        printf("%s{\"answer\":", i > 0 ? "," : "");
        print_string(top[i].label);
        printf(",\"probability\":%.9g}", (double)top[i].probability);
    }
    printf("],\"row\":null,\"choices\":[");
    for (size_t i = 0; i < reply->choice_count; i++) {
        printf("%s{\"answer\":", i > 0 ? "," : "");
        print_string(choices[i].label);
        printf(",\"row\":null,\"question\":");
        print_string(choices[i].question);
        putchar('}');
    }
    printf("]}\n");
    fflush(stdout);
}

hcnn_status ask_each_line(hcnn_engine *engine) {
    for (int next = getchar(); next != EOF; next = getchar()) {
        hcnn_reset(engine);
        // The engine streams, so a line of any length needs no buffer.
        for (; next != '\n' && next != EOF; next = getchar()) {
            char byte = (char)next;
            hcnn_push(engine, &byte, 1);
        }
        hcnn_reply reply;
        hcnn_choice choices[HCNN_MAX_CHOICES];
        hcnn_guess top[TOP];
        hcnn_status status = hcnn_decide(engine, &reply, choices, HCNN_MAX_CHOICES, top, TOP);
        if (status != HCNN_OK) {
            return status;
        }
        print_reply(&reply, choices, top);
    }
    return HCNN_OK;
}
