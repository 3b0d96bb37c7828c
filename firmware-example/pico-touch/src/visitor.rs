//! Serves the screen whenever the serial line is quiet.

use core::fmt::Write;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use hcnn::update::UpdateError;
use kiosk::{Desk, Uptime};
use kiosk_screen::{Calibrating, Calibration, Input, Screen, Source};
use rp2040_hal::Timer;

use crate::flash::BootRom;
use crate::touch::store_calibration;

// SAFETY: nothing else uses the log's region.
static LOG: memory_map::LogRegion<BootRom> = unsafe { memory_map::LogRegion::new(BootRom) };

pub struct Visitor<D, T> {
    pub display: D,
    /// Reads the touch panel.
    pub touch: T,
    pub timer: Timer,
    pub is_in_maintenance: bool,
    pub calibration: Option<Calibration>,
    pub calibrating: Calibrating,
    pub screen: Screen,
}

pub fn milliseconds(timer: Timer) -> u32 {
    timer.get_counter().duration_since_epoch().to_millis() as u32
}

// A display on SPI reports no errors, and there would be nobody to tell.
impl<D: DrawTarget<Color = Rgb565>, T: FnMut() -> Option<[u16; 2]>> kiosk::Board for Visitor<D, T> {
    fn attend(&mut self, desk: Result<Desk<'_, '_>, UpdateError>) {
        let (display, reading) = (&mut self.display, (self.touch)());
        let Some(calibration) = self.calibration else {
            self.calibration = self.calibrating.update(display, reading).unwrap_or(None);
            return self.calibration.into_iter().for_each(store_calibration);
        };
        let desk = match desk {
            Ok(desk) => desk,
            Err(error) => {
                let mut message = heapless::String::<160>::new();
                _ = write!(message, "Out of service: {error}");
                _ = self.screen.say(display, &message);
                return;
            }
        };
        if desk.is_new {
            self.screen = Screen::with_touch();
        }
        let point = reading.and_then(|own| calibration.point(own, display.bounding_box().size));
        let input = point.map_or(Input::None, Input::Touch);
        let mut source = Source {
            settings: hcnn::conversation::Screen::new(desk.conversation, desk.blob),
            conversation: desk.conversation,
            engine: desk.engine,
            is_logged: desk.is_logged,
        };
        if let Ok(Some(turn)) =
            self.screen
                .update(display, &mut source, input, milliseconds(self.timer))
        {
            (desk.log)(&turn.before, turn.question.as_bytes(), &turn.after);
        }
    }

    fn is_in_maintenance(&mut self) -> bool {
        self.is_in_maintenance
    }

    fn log_flash(&mut self) -> Option<&'static dyn kiosk::LogFlash> {
        Some(&LOG)
    }

    fn uptime(&mut self) -> Option<Uptime> {
        let seconds = self.timer.get_counter().duration_since_epoch().to_secs();
        Some(Uptime::from_crystal(seconds as u32))
    }

    fn ticks(&mut self) -> u32 {
        self.timer
            .get_counter_low()
            .wrapping_mul(crate::CYCLES_PER_MICROSECOND)
    }
}
