// Stands in for an Arduino core, with the serial line on the standard streams.
#ifndef ARDUINO_H
#define ARDUINO_H

#include <cstdio>
#include <cstdlib>
#include <string>

class String {
  public:
    String(const char *text = "") : text_(text) {
    }
    void reserve(size_t size) {
        text_.reserve(size);
    }
    void operator+=(char byte) {
        text_ += byte;
    }
    bool operator==(const String &other) const {
        return text_ == other.text_;
    }
    size_t length() const {
        return text_.size();
    }
    const char *c_str() const {
        return text_.c_str();
    }

  private:
    std::string text_;
};

struct StandardStreams {
    static void begin(unsigned /*baud*/) {
    }
    explicit operator bool() const {
        return true;
    }
    static int available() {
        return ungetc(getchar(), stdin) == EOF ? 0 : 1;
    }
    static int read() {
        return getchar();
    }
    static void print(unsigned number) {
        printf("%u", number);
    }
    static void print(const String &text) {
        printf("%s", text.c_str());
    }
    static void println(const String &text) {
        puts(text.c_str());
    }
};

extern StandardStreams Serial;

// The sketch waits only once it has failed.
inline void delay(unsigned /*milliseconds*/) {
    exit(EXIT_FAILURE);
}

#endif
