//! The XPT2046 touch controller, and its calibration in flash.

use embedded_hal::digital::{InputPin, OutputPin};
use embedded_hal::spi::SpiBus;
use kiosk_screen::Calibration;
use memory_map::Programmer;

use crate::flash::BootRom;

/// Control bytes: a 12-bit differential reading, after which the pen's interrupt is on again.
const READ_X: u8 = 0xD0;
const READ_Y: u8 = 0x90;
const READ_PRESSURE: u8 = 0xB0;

/// A lighter touch reads wrongly, and so does one whose readings differ by more than this.
const LEAST_PRESSURE: u16 = 64;
const MOST_SPREAD: u16 = 48;

/// A finger bounces, so it has gone only after this many polls without it.
const POLLS_TO_LIFT: u8 = 3;

/// The last sector before the models.
const SECTOR: usize = 0x1003_F000;
const MARK: [u16; 2] = [0x6F74, 0x3163];

pub struct Touch<S, P> {
    select: S,
    /// It is low while the panel is touched.
    pen: P,
    last: Option<[u16; 2]>,
    misses: u8,
}

impl<S: OutputPin, P: InputPin> Touch<S, P> {
    pub const fn new(select: S, pen: P) -> Self {
        Self {
            select,
            pen,
            last: None,
            misses: 0,
        }
    }

    pub fn is_touched(&mut self) -> bool {
        self.pen.is_low().is_ok_and(|own| own)
    }

    /// Where the finger is. `bus` must run at no more than 2 MHz.
    pub fn poll(&mut self, bus: &mut impl SpiBus) -> Option<[u16; 2]> {
        if self.is_touched() {
            _ = self.select.set_low();
            self.last = steady_reading(bus).or(self.last);
            _ = self.select.set_high();
            self.misses = 0;
        } else {
            self.misses = self.misses.saturating_add(1);
            self.last.take_if(|_| self.misses >= POLLS_TO_LIFT);
        }
        self.last
    }
}

fn steady_reading(bus: &mut impl SpiBus) -> Option<[u16; 2]> {
    let mut read = |control| {
        let mut bytes = [control, 0, 0];
        bus.transfer_in_place(&mut bytes).ok()?;
        Some(u16::from_be_bytes([bytes[1], bytes[2]]) >> 3 & 0xFFF)
    };
    let [x, y] = [READ_X, READ_Y].map(|control| {
        // The first is taken while the panel settles.
        let [_, one, other] = [read(control)?, read(control)?, read(control)?];
        (one.abs_diff(other) <= MOST_SPREAD).then_some(one.midpoint(other))
    });
    (read(READ_PRESSURE)? >= LEAST_PRESSURE).then_some([x?, y?])
}

pub fn stored_calibration() -> Option<Calibration> {
    let sector = core::ptr::with_exposed_provenance::<[[u16; 2]; 4]>(SECTOR);
    // SAFETY: the flash is mapped there, and any bytes are numbers.
    let [readings @ .., mark] = unsafe { sector.read_volatile() };
    (mark == MARK).then_some(Calibration(readings))
}

pub fn store_calibration(Calibration([a, b, c]): Calibration) {
    let bytes = [a, b, c, MARK].map(|pair| pair.map(u16::to_le_bytes));
    let sector = core::ptr::with_exposed_provenance_mut(SECTOR);
    // SAFETY: the sector is outside the program and the models. If it fails, the next start asks again.
    _ = unsafe {
        BootRom
            .erase(sector)
            .and_then(|()| BootRom.write(sector, bytes.as_flattened().as_flattened()))
    };
}
