// Answers the questions that are typed in the Serial Monitor. Set it to 115200 baud and "New Line",
// and try: where is the tax office
//
// For your own questions, save a copy of this sketch, and replace its model.c and model.h:
//   trainer export --format c -o path/to/Kiosk/model.c
#include <HcnnKiosk.h>

#include "model.h"

const unsigned MAX_QUESTION = 256;

HcnnKiosk kiosk;
String question;
char previous;

void reply() {
    // To open a door or light a lamp, act on kiosk.label().
    // For opening hours and dated answers, first give your clock's time to kiosk.setTime().
    if (kiosk.ask(question) && kiosk.understood().length() > 0) {
        Serial.print("Q: ");
        Serial.println(kiosk.understood());
    }
    Serial.println(kiosk.text());
    for (unsigned place = 0; place < kiosk.choiceCount(); place++) {
        Serial.print("  ");
        Serial.print(place + 1);
        Serial.print(". ");
        Serial.println(kiosk.choice(place));
    }
}

void endLine() {
    if (question.length() == 0) {
        kiosk.reset(); // a new visitor
    } else if (question.length() > MAX_QUESTION) {
        Serial.println("That is too long. Please ask in fewer words.");
    } else {
        reply();
    }
    question = "";
}

void setup() {
    Serial.begin(115200);
    while (!Serial) {
    }
    while (!kiosk.begin(model, MODEL_SIZE)) {
        Serial.println(kiosk.error());
        delay(5000);
    }
    Serial.println("Type a question, or the number of a choice.");
}

void loop() {
    if (Serial.available() <= 0) {
        return;
    }
    const char typed = static_cast<char>(Serial.read());
    // A line may end with CR, LF or both.
    if (typed == '\r' || (typed == '\n' && previous != '\r')) {
        endLine();
    } else if (typed != '\n' && question.length() <= MAX_QUESTION) {
        question += typed;
    }
    previous = typed;
}
