//! Learns where a resistive panel's readings lie on the display, however it is turned or mirrored.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use crate::Screen;

/// How far from its cross the last touch, which checks the others, may seem to be.
const TOLERANCE: u32 = 12;

/// The readings at three crosses. Keep it in flash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration(pub [[u16; 2]; 3]);

/// Top left, top right, bottom left and bottom right.
fn cross(place: usize, size: Size) -> Point {
    let along = |is_far: bool, length: u32| if is_far { length - length / 8 } else { length / 8 } as i32;
    Point::new(
        along(place & 1 != 0, size.width),
        along(place & 2 != 0, size.height),
    )
}

impl Calibration {
    /// Where `reading` lies on a display of this `size`. `None` if the three were not of three crosses.
    pub fn point(&self, reading: [u16; 2], size: Size) -> Option<Point> {
        let [origin, across, down] = self.0;
        // Ten bits are enough, and keep the sums within 32.
        let from_origin = |own: [u16; 2]| {
            [0, 1].map(|axis| {
                (i32::from(own[axis].min(4095)) - i32::from(origin[axis].min(4095))) / 4
            })
        };
        let area = |[a, b]: [i32; 2], [c, d]: [i32; 2]| a * d - b * c;
        let [across, down, reading] = [across, down, reading].map(from_origin);
        let whole = Some(area(across, down) / 256).filter(|own| own.abs() > 64)?;
        let (start, end) = (cross(0, size), cross(3, size));
        let parts = Point::new(area(reading, down), area(across, reading)) / 256;
        let point = start + parts.component_mul(end - start) / whole;
        Some(
            point
                .component_max(Point::zero())
                .component_min(Point::zero() + size - Size::new_equal(1)),
        )
    }
}

/// Asks for a touch on each of four crosses, until they agree.
#[derive(Default)]
pub struct Calibrating {
    readings: [[u16; 2]; 4],
    done: usize,
    /// The sums of the readings of this touch, and how many there are.
    sums: [u32; 3],
    is_drawn: bool,
    /// Whether the panel has been free, so that a touch is meant for a cross.
    is_ready: bool,
}

impl Calibrating {
    /// Takes the panel's 12-bit `reading`, or `None` while it is not touched.
    pub fn update<D: DrawTarget<Color: From<Rgb888>>>(
        &mut self,
        display: &mut D,
        reading: Option<[u16; 2]>,
    ) -> Result<Option<Calibration>, D::Error> {
        let size = display.bounding_box().size;
        match (reading, self.sums) {
            (Some([x, y]), [sum_x, sum_y, count @ ..1000]) if self.is_ready => {
                self.sums = [sum_x + u32::from(x), sum_y + u32::from(y), count + 1];
            }
            (Some(_), _) => {}
            (None, [.., 0]) => self.is_ready = true,
            (None, [x, y, count]) => {
                self.readings[self.done] = [x, y].map(|sum| (sum / count) as u16);
                (self.done, self.sums, self.is_drawn) = ((self.done + 1) % 4, [0; 3], false);
                let [a, b, c, check] = self.readings;
                let found = Calibration([a, b, c]);
                let miss = found
                    .point(check, size)
                    .map(|own| (own - cross(3, size)).abs());
                if self.done == 0 && miss.is_some_and(|own| own.x.max(own.y) as u32 <= TOLERANCE) {
                    return Ok(Some(found));
                }
            }
        }
        if !core::mem::replace(&mut self.is_drawn, true) {
            Screen::with_touch().say(display, "Touch the middle of each cross")?;
            for arm in [Size::new(25, 3), Size::new(3, 25)] {
                let arm = Rectangle::with_center(cross(self.done, size), arm);
                display.fill_solid(&arm, Rgb888::BLACK.into())?;
            }
        }
        Ok(None)
    }
}
