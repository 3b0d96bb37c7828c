//! Numbered records in a `sequential-storage` queue, which outlast a cut in the power at any moment.
//!
//! Every item starts with the log's whole [`State`]. So one push makes any change, and the newest item
//! still has the state when the oldest page has made room.

use core::cell::Cell;
use core::ops::Range;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use embedded_storage_async::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use hcnn::json::Sink;
use hcnn::update::FlashError;
use sequential_storage::Error;
use sequential_storage::cache::{Cache, Uncached};
use sequential_storage::queue::{QueueConfig, QueueStorage};

use crate::{LOG_PAGE, LogFlash};

/// The longest item. One at a time is on the stack, and never while the engine works.
const ITEM: usize = 1024;
/// An item's [`Kind`], `keeps` (0, 1, or 2 for none), and `first` and `next`, lowest byte first.
const HEAD: usize = 10;
/// The queue marks a page that is in use with a first word of zeros.
const WORD: u32 = 4;

type Queue<'a> = QueueStorage<Driver<'a>, Cache<Uncached, Uncached, Uncached>>;

#[derive(Clone, Copy, Default)]
pub struct State {
    /// The keeper's choice, if they have made one.
    pub keeps: Option<bool>,
    /// Records before this one were erased.
    first: u32,
    /// The number that the next record will get.
    pub next: u32,
}

/// What follows an item's state.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Nothing = 0,
    /// The record `next - 1`.
    Record = 1,
    /// More of that record.
    Sequel = 2,
}

struct Item<'a> {
    kind: Kind,
    state: State,
    text: &'a [u8],
    /// With the queue's own header.
    place: Range<u32>,
}

/// An item being written.
pub struct Draft {
    bytes: [u8; ITEM],
    /// It counts on past the end of the bytes.
    length: usize,
}

impl Draft {
    pub const fn new() -> Self {
        Self {
            bytes: [0; ITEM],
            length: HEAD,
        }
    }

    /// Takes back what `write` adds, unless that leaves `spare` bytes.
    pub fn write_if_room(&mut self, spare: usize, write: impl FnOnce(&mut Self)) -> bool {
        let before = self.length;
        write(self);
        let fits = self.length + spare <= ITEM;
        if !fits {
            self.length = before;
        }
        fits
    }
}

impl Sink for Draft {
    fn write(&mut self, bytes: &[u8]) {
        let start = self.length;
        self.length += bytes.len();
        if let Some(room) = self.bytes.get_mut(start..self.length) {
            room.copy_from_slice(bytes);
        }
    }
}

pub struct Journal {
    flash: &'static dyn LogFlash,
    pub state: State,
}

impl Journal {
    /// Reads the state, and finishes whatever erasing the power cut short.
    #[inline(never)]
    pub fn open(flash: &'static dyn LogFlash) -> Option<Self> {
        let mut journal = Self {
            flash,
            state: State::default(),
        };
        (flash.size() >= 2 * LOG_PAGE).then_some(())?;
        // The queue would take a page for empty as soon as its marks had faded.
        (journal.erase_pages(|page| !journal.is_all(0, page..page + WORD))).ok()?;
        match journal.newest() {
            Some((state, _)) => journal.state = state,
            // They hold something else, such as the end of an earlier firmware.
            None => journal.erase_pages(|_| true).ok()?,
        }
        _ = journal.scrub();
        Some(journal)
    }

    /// The number of the oldest record, or of the next if there is none.
    pub fn first(&self) -> u32 {
        self.oldest().map_or(self.state.next, |(number, _)| number)
    }

    /// Writes the text of a record and of its sequel, and returns the kind of the last.
    pub fn read(&self, number: u32, sink: &mut impl Sink) -> Kind {
        let mut last = Kind::Nothing;
        self.walk(&mut |item| {
            // A sequel may have outlasted its record.
            let follows = item.kind as u8 == last as u8 + 1;
            if follows && number >= self.state.first && item.state.next.wrapping_sub(1) == number {
                sink.write(item.text);
                last = item.kind;
            }
        });
        last
    }

    pub fn add(&mut self, kind: Kind, draft: &mut Draft) -> Result<(), FlashError> {
        let mut state = self.state;
        state.next += u32::from(kind == Kind::Record);
        self.push(kind, state, draft)
    }

    /// Removes the record that was added last, if nothing has changed since.
    pub fn take_back(&mut self) {
        if let Some((_, place)) = self.newest() {
            // Its checksum then fails, so the state is that of the item before.
            _ = self.zero(place.start + Queue::item_overhead_size()..place.end);
            self.state = self.newest().map_or(self.state, |(state, _)| state);
        }
    }

    pub fn choose(&mut self, keeps: bool) -> Result<(), FlashError> {
        let keeps = Some(keeps);
        match self.state.keeps == keeps {
            true => Ok(()),
            false => self.change(State {
                keeps,
                ..self.state
            }),
        }
    }

    /// Erases the records before `end`, and leaves none of their bytes.
    pub fn erase(&mut self, end: u32) -> Result<(), FlashError> {
        let first = end.min(self.state.next).max(self.state.first);
        self.change(State {
            first,
            ..self.state
        })?;
        self.scrub()
    }

    #[inline(never)]
    fn change(&mut self, state: State) -> Result<(), FlashError> {
        self.push(Kind::Nothing, state, &mut Draft::new())
    }

    #[inline(never)]
    fn push(&mut self, kind: Kind, state: State, draft: &mut Draft) -> Result<(), FlashError> {
        draft.bytes[..2].copy_from_slice(&[kind as u8, state.keeps.map_or(2, u8::from)]);
        draft.bytes[2..6].copy_from_slice(&state.first.to_le_bytes());
        draft.bytes[6..HEAD].copy_from_slice(&state.next.to_le_bytes());
        let item = draft.bytes.get(..draft.length).ok_or(FlashError)?;
        let last_read = Cell::new(0);
        let mut queue = Driver::queue(self.flash, &last_read).ok_or(FlashError)?;
        for _ in 0..2 {
            match now(queue.push(item, true)) {
                Ok(()) => {
                    self.state = state;
                    return Ok(());
                }
                // The queue cannot mend it, and would never take another item.
                Err(Error::Corrupted { .. }) => self.erase_pages(|_| true)?,
                Err(_) => break,
            }
        }
        Err(FlashError)
    }

    /// Destroys all that is older than the items still needed, even what was only half written. The
    /// queue's own `pop` would leave a visitor's words readable.
    fn scrub(&self) -> Result<(), FlashError> {
        let mut start = None;
        self.walk(&mut |item| _ = start.get_or_insert(item.place.start));
        let needed = self.oldest().map(|(_, start)| start);
        let needed = needed.or_else(|| Some(self.newest()?.1.start));
        let Some((start, needed)) = start.zip(needed) else {
            return Ok(());
        };
        let [mut page, last] = [start, needed].map(|offset| offset / LOG_PAGE * LOG_PAGE);
        while page != last {
            self.flash.erase(page)?;
            page = (page + LOG_PAGE) % self.flash.size();
        }
        // The queue steps over zeros as it does over any damage.
        self.zero(last + WORD..needed)
    }

    /// The number of the oldest record, and where it starts.
    fn oldest(&self) -> Option<(u32, u32)> {
        let mut found = None;
        self.walk(&mut |item| {
            if item.kind == Kind::Record && item.state.next > self.state.first {
                found.get_or_insert((item.state.next - 1, item.place.start));
            }
        });
        found
    }

    fn newest(&self) -> Option<(State, Range<u32>)> {
        let mut found = None;
        self.walk(&mut |item| found = Some((item.state, item.place)));
        found
    }

    /// Visits the whole items, oldest first.
    #[inline(never)]
    fn walk(&self, visit: &mut dyn FnMut(Item<'_>)) {
        let last_read = Cell::new(0);
        let Some(mut queue) = Driver::queue(self.flash, &last_read) else {
            return;
        };
        let Ok(mut items) = now(queue.iter()) else {
            return;
        };
        let mut buffer = [0; ITEM];
        while let Ok(Some(entry)) = now(items.next(&mut buffer)) {
            let Some((&[kind, keeps, a, b, c, d, e, f, g, h], text)) = entry.split_first_chunk()
            else {
                continue;
            };
            let (start, size) = (last_read.get(), entry.len() as u32);
            visit(Item {
                kind: match kind {
                    1 => Kind::Record,
                    2 => Kind::Sequel,
                    _ => Kind::Nothing,
                },
                state: State {
                    keeps: (keeps < 2).then_some(keeps == 1),
                    first: u32::from_le_bytes([a, b, c, d]),
                    next: u32::from_le_bytes([e, f, g, h]),
                },
                text,
                place: start - Queue::item_overhead_size()..start + size.next_multiple_of(WORD),
            });
        }
    }

    fn erase_pages(&self, is_chosen: impl Fn(u32) -> bool) -> Result<(), FlashError> {
        (0..self.flash.size() / LOG_PAGE)
            .map(|number| number * LOG_PAGE)
            .filter(|&page| is_chosen(page) && !self.is_all(0xFF, page..page + LOG_PAGE))
            .try_for_each(|page| self.flash.erase(page))
    }

    fn zero(&self, Range { mut start, end }: Range<u32>) -> Result<(), FlashError> {
        while start < end {
            let length = (end - start).min(256);
            if !self.is_all(0, start..start + length) {
                self.flash.write(start, &[0; 256][..length as usize])?;
            }
            start += length;
        }
        Ok(())
    }

    fn is_all(&self, byte: u8, place: Range<u32>) -> bool {
        place.step_by(WORD as usize).all(|offset| {
            let mut word = [0; WORD as usize];
            self.flash.read(offset, &mut word);
            word == [byte; WORD as usize]
        })
    }
}

/// The queue is asynchronous, but [`Driver`] never makes it wait.
fn now<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = (future.as_mut()).poll(&mut Context::from_waker(Waker::noop()))
        {
            return output;
        }
    }
}

struct Driver<'a> {
    flash: &'a dyn LogFlash,
    /// The queue does not tell where an item lies, but its bytes are the last that it reads.
    last_read: &'a Cell<u32>,
}

impl<'a> Driver<'a> {
    fn queue(flash: &'a dyn LogFlash, last_read: &'a Cell<u32>) -> Option<Queue<'a>> {
        let config = QueueConfig::try_new(0..flash.size()).ok()?;
        let driver = Self { flash, last_read };
        Some(Queue::new(driver, config, Cache::new_uncached()))
    }
}

impl ErrorType for Driver<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver<'_> {
    const READ_SIZE: usize = WORD as usize;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.last_read.set(offset);
        self.flash.read(offset, bytes);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.flash.size() as usize
    }
}

impl NorFlash for Driver<'_> {
    const WRITE_SIZE: usize = WORD as usize;
    const ERASE_SIZE: usize = LOG_PAGE as usize;

    /// Only `erase_all`, which nothing calls, asks for more than a page.
    async fn erase(&mut self, page: u32, _: u32) -> Result<(), Self::Error> {
        self.flash.erase(page).or(Err(NorFlashErrorKind::Other))
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        (self.flash.write(offset, bytes)).or(Err(NorFlashErrorKind::Other))
    }
}
