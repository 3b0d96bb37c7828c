// Start-up for an STM32F405 on its 16 MHz reset clock, and newlib's standard streams on USART1
// (TX on PA9, RX on PA10, 115200 baud).
#include <stdint.h>
#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_APB2ENR REGISTER(0x40023844)
#define GPIOA_MODER REGISTER(0x40020000)
#define GPIOA_AFRH REGISTER(0x40020024)
#define USART1_SR REGISTER(0x40011000)
#define USART1_DR REGISTER(0x40011004)
#define USART1_BRR REGISTER(0x40011008)
#define USART1_CR1 REGISTER(0x4001100C)
#define NVIC_ISER1 REGISTER(0xE000E104)
#define NVIC_ICPR1 REGISTER(0xE000E284)
#define SCB_AIRCR REGISTER(0xE000ED0C)
#define SCB_CPACR REGISTER(0xE000ED88)

enum {
    RE = 1 << 2,
    TE = 1 << 3,
    RXNE = 1 << 5,
    TXE = 1 << 7,
    UE = 1 << 13,
    USART1_INTERRUPT = 1 << (37 - 32),
};

extern char data_start[], data_end[], data_in_flash[], bss_start[], bss_end[];
int main(void);

// NOLINTNEXTLINE(bugprone-reserved-identifier): newlib's name
int _read(int file, char *bytes, int size) {
    (void)file;
    (void)size;
    for (NVIC_ICPR1 = USART1_INTERRUPT; !(USART1_SR & RXNE); NVIC_ICPR1 = USART1_INTERRUPT) {
        __asm__ volatile("wfi");
    }
    bytes[0] = (char)USART1_DR;
    return 1;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): newlib's name
int _write(int file, const char *bytes, int size) {
    (void)file;
    for (int i = 0; i < size; i++) {
        while (!(USART1_SR & TXE)) {
        }
        USART1_DR = (uint8_t)bytes[i];
    }
    return size;
}

static void start_uart(void) {
    RCC_AHB1ENR |= 1U << 0;
    RCC_APB2ENR |= 1U << 4;
    __asm__ volatile("dsb");
    GPIOA_AFRH |= 7U << 4 | 7U << 8;
    GPIOA_MODER |= 2U << 18 | 2U << 20;
    USART1_BRR = 139;
    USART1_CR1 = UE | TE | RE | RXNE;
    // With interrupts off as a whole, this one only ends wfi.
    __asm__ volatile("cpsid i");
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
    start_uart();
    main();
    for (;;) {
        __asm__ volatile("wfi");
    }
}

// Reset, NMI and hard fault. The linker script puts the stack pointer in front.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    start, reset_chip, reset_chip};
