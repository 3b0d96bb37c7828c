// Prints a compressed model's answer: compressed QUESTION < model.hcnn
#include <stdio.h>
#include <string.h>

#include "hcnn.h"

static uint8_t model[256 * 1024];
static uint64_t memory[4096];

static bool is_decline(hcnn_text text) {
    return text.length > 5 && memcmp(text.bytes, "Sorry", 5) == 0;
}

int main(int argc, char **argv) {
    size_t size = fread(model, 1, sizeof model, stdin);
    hcnn_engine *engine = NULL;
    if (argc != 2 || hcnn_open(model, size, memory, sizeof memory, &engine) != HCNN_OK ||
        hcnn_push(engine, argv[1], strlen(argv[1])) != HCNN_OK) {
        return 1;
    }
    hcnn_result result = {.answered = true, .top_count = 1};
    hcnn_guess best;
    if (hcnn_answer(engine, &result, &best, 1) != HCNN_COMPRESSED || result.answered ||
        result.top_count != 0 || !is_decline(result.text)) {
        return 2;
    }
    hcnn_reply reply = {.outcome = HCNN_ANSWERED, .choice_count = 1};
    if (hcnn_decide(engine, &reply, NULL, 0, NULL, 0) != HCNN_COMPRESSED ||
        reply.outcome != HCNN_DECLINED || reply.choice_count != 0 || !is_decline(reply.text) ||
        strstr(hcnn_status_text(HCNN_COMPRESSED), "--text plain") == NULL) {
        return 3;
    }
    hcnn_conversation conversation;
    hcnn_context context;
    hcnn_turn turn;
    char text[1024];
    size_t length = 0;
    if (hcnn_conversation_open(engine, model, size, &conversation) != HCNN_OK ||
        hcnn_context_reset(&context) != HCNN_OK ||
        hcnn_converse(engine, &conversation, &context, argv[1], strlen(argv[1]), &turn) !=
            HCNN_OK ||
        hcnn_turn_text(&conversation, &context, text, sizeof text, &length) != HCNN_OK) {
        return 4;
    }
    puts(text);
    return 0;
}
