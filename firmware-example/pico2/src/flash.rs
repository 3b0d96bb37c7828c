//! Programs flash through the RP2350's boot ROM, which reports no errors.

use core::mem::transmute;
use core::ptr;

use memory_map::Cause;
use rp235x_hal::rom_data;

/// Where the flash is mapped. The ROM counts from here.
const FLASH_START: usize = 0x1000_0000;
/// Where the ROM leaves the code that restores the fast way of reading this flash.
const BOOT_RAM: *const [u32; 64] = 0x400E_0000 as _;
const BLOCK_SIZE: u32 = 64 * 1024;
const BLOCK_ERASE_COMMAND: u8 = 0xD8;

type Step = unsafe extern "C" fn();

/// Everything that is called while the flash cannot be read.
struct Steps {
    connect: Step,
    exit_xip: Step,
    erase: unsafe extern "C" fn(u32, usize, u32, u8),
    program: unsafe extern "C" fn(u32, *const u8, usize),
    flush_cache: Step,
    enter_xip: Step,
}

/// Programs `size` bytes from `block`, or erases them if it is null. It runs from RAM, so it calls
/// nothing but `steps`.
#[unsafe(link_section = ".data.change_flash")]
#[inline(never)]
unsafe fn run(steps: &Steps, offset: u32, block: *const u8, size: usize) {
    // SAFETY: the caller's promise, and this is the order that the ROM asks for.
    unsafe {
        (steps.connect)();
        (steps.exit_xip)();
        match block as usize {
            0 => (steps.erase)(offset, size, BLOCK_SIZE, BLOCK_ERASE_COMMAND),
            _ => (steps.program)(offset, block, size),
        }
        (steps.flush_cache)();
        (steps.enter_xip)();
    }
}

/// # Safety
///
/// The bytes must be the model's or the log's, and `block` must be in RAM. Interrupts must be off, and
/// neither DMA nor the second core may be running.
unsafe fn change(offset: u32, block: *const u8, size: usize) {
    // SAFETY: the boot RAM is always there. Code cannot run in it, hence the copy.
    let code = unsafe { BOOT_RAM.read_volatile() };
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
    let thumb_address = code.as_ptr().cast::<u8>().wrapping_add(1);
    let steps = Steps {
        connect: rom_data::connect_internal_flash::ptr(),
        exit_xip: rom_data::flash_exit_xip::ptr(),
        erase: rom_data::flash_range_erase::ptr(),
        program: rom_data::flash_range_program::ptr(),
        flush_cache: rom_data::flash_flush_cache::ptr(),
        // SAFETY: the code is a function that may stand at any address.
        enter_xip: unsafe { transmute::<*const u8, Step>(thumb_address) },
    };
    // SAFETY: the caller's promise.
    unsafe { run(&steps, offset, block, size) };
    core::hint::black_box(&code);
}

#[derive(Clone, Copy)]
pub struct BootRom;

impl memory_map::Programmer for BootRom {
    const PAGE_SIZE: usize = 4096;

    unsafe fn erase(&mut self, page: *mut u8) -> Result<(), Cause> {
        let offset = page.addr() - FLASH_START;
        // SAFETY: the caller gives a page of its own region, and nothing else ever runs.
        unsafe { change(offset as u32, ptr::null(), Self::PAGE_SIZE) };
        Ok(())
    }

    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]) -> Result<(), Cause> {
        // SAFETY: as for `erase`, and each block is on the stack.
        memory_map::in_blocks(start.addr() - FLASH_START, bytes, |offset, block| unsafe {
            change(offset, block.as_ptr(), block.len());
        });
        Ok(())
    }
}
