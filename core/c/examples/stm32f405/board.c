// Start-up for an STM32F405 on its 16 MHz reset clock, and newlib's standard streams on USART1
// (TX on PA9, RX on PA10, 115200 baud). Input is echoed, and edited a line at a time.
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_APB2ENR REGISTER(0x40023844)
#define GPIOA_MODER REGISTER(0x40020000)
#define GPIOA_PUPDR REGISTER(0x4002000C)
#define GPIOA_AFRH REGISTER(0x40020024)
#define USART1_SR REGISTER(0x40011000)
#define USART1_DR REGISTER(0x40011004)
#define USART1_BRR REGISTER(0x40011008)
#define USART1_CR1 REGISTER(0x4001100C)
#define SYST_CSR REGISTER(0xE000E010)
#define SYST_RVR REGISTER(0xE000E014)
#define NVIC_ISER1 REGISTER(0xE000E104)
#define NVIC_ICER1 REGISTER(0xE000E184)
#define DBGMCU_CR REGISTER(0xE0042004)
#define SCB_AIRCR REGISTER(0xE000ED0C)
#define SCB_CPACR REGISTER(0xE000ED88)

enum {
    RE = 1 << 2,
    ORE = 1 << 3,
    TE = 1 << 3,
    RXNE = 1 << 5,
    TXE = 1 << 7,
    UE = 1 << 13,
    DBG_SLEEP = 1 << 0,
    USART1_NUMBER = 37,
    USART1_INTERRUPT = 1 << (USART1_NUMBER - 32),
    CLOCK_HZ = 16000000,
    RING_SIZE = 4096,
};

extern char data_start[], data_end[], data_in_flash[], bss_start[], bss_end[];
int main(void);

// The interrupt counts the bytes that it has stored, and `receive` those that it has taken.
static volatile char ring[RING_SIZE];
static volatile uint32_t stored, taken;

static void on_usart1(void) {
    while (stored - taken < RING_SIZE) {
        if (!(USART1_SR & (RXNE | ORE))) {
            return;
        }
        ring[stored % RING_SIZE] = (char)USART1_DR;
        stored++;
    }
    NVIC_ICER1 = USART1_INTERRUPT;
}

static char receive(void) {
    // With interrupts held back, a byte that comes just before the sleep still ends it.
    __asm__ volatile("cpsid i" ::: "memory");
    while (stored == taken) {
        __asm__ volatile("wfi; cpsie i; isb; cpsid i" ::: "memory");
    }
    char byte = ring[taken % RING_SIZE];
    taken++;
    NVIC_ISER1 = USART1_INTERRUPT;
    __asm__ volatile("cpsie i" ::: "memory");
    return byte;
}

static void send(char byte) {
    while (!(USART1_SR & TXE)) {
    }
    USART1_DR = (uint8_t)byte;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): newlib's name
int _write(int file, const char *bytes, int size) {
    (void)file;
    for (int i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            send('\r');
        }
        send(bytes[i]);
    }
    return size;
}

// Gives a line, or as much of one as fits. Terminals end it with CR, LF or both.
// NOLINTNEXTLINE(bugprone-reserved-identifier): newlib's name
int _read(int file, char *bytes, int size) {
    static char last;
    int length = 0;
    while (length < size && (length == 0 || bytes[length - 1] != '\n')) {
        bool is_after_return = last == '\r';
        last = receive();
        if (last == '\b' || last == '\x7F') {
            if (length > 0) {
                // All of a UTF-8 character.
                while (--length > 0 && (bytes[length] & 0xC0) == 0x80) {
                }
                _write(file, "\b \b", 3);
            }
        } else if (last != '\n' || !is_after_return) {
            bytes[length] = last == '\r' ? '\n' : last;
            _write(file, &bytes[length++], 1);
        }
    }
    return length;
}

// Keeps the bus clocked during wfi, or a probe could attach only under reset. It runs once a
// second, because probe-rs takes the permission away again as it leaves.
static void allow_probe(void) {
    DBGMCU_CR |= DBG_SLEEP;
}

static void start_ticks(void) {
    SYST_RVR = CLOCK_HZ - 1;
    // On, with its interrupt, from the core's clock.
    SYST_CSR = 7;
}

static void start_uart(void) {
    RCC_AHB1ENR |= 1U << 0;
    RCC_APB2ENR |= 1U << 4;
    __asm__ volatile("dsb");
    GPIOA_AFRH |= 7U << 4 | 7U << 8;
    GPIOA_PUPDR |= 1U << 20;
    GPIOA_MODER |= 2U << 18 | 2U << 20;
    USART1_BRR = 139;
    USART1_CR1 = UE | TE | RE | RXNE;
    NVIC_ISER1 = USART1_INTERRUPT;
}

static void reset_chip(void) {
    SCB_AIRCR = 0x05FA0004;
    for (;;) {
    }
}

void start(void) {
    // The hard-float library needs the FPU on.
    SCB_CPACR |= 0xFU << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
    memcpy(data_start, data_in_flash, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    allow_probe();
    start_ticks();
    start_uart();
    main();
    for (;;) {
        __asm__ volatile("wfi");
    }
}

// Reset, NMI, hard fault, SysTick and USART1. The linker script puts the stack pointer in front.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    start, reset_chip, reset_chip, [14] = allow_probe, [15 + USART1_NUMBER] = on_usart1};
