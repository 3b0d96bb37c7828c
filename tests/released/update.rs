//! `hcnn::update`.

use std::error::Error;
use std::fmt::Debug;

use hcnn::Model;
use hcnn::update::{
    Candidate, ESCAPE, ESCAPE_MASK, Flash, FlashError, Installer, Progress, START, Slot,
    UpdateError, Updater, WRITE_UNIT, active_slot,
};

use crate::BLOB;

const WORDS: usize = 1024;
const PAGE: usize = 256;

implements!(Slot, Progress => Copy + Debug + Eq);
implements!(FlashError, UpdateError => Copy + Eq + Error);
implements!(UpdateError => From<FlashError> + From<hcnn::Error>);
implements!(Candidate, Installer, Updater => Sized);

const _: () = {
    assert!(matches!([START, ESCAPE, ESCAPE_MASK], [2_u8, 0x10, 0x40]));
    assert!(WRITE_UNIT == 16_usize);
    assert!(Slot::First as u8 == 0 && Slot::Second as u8 == 1);
    assert!(Installer::new(WORDS).workspace_words() == WORDS);
};

fn _signatures<'a, F: Flash>(_: &'a dyn Flash, slot: Slot) {
    type Outcome = Result<(), UpdateError>;
    type Accept = fn(&Candidate<'_>) -> bool;
    type Reply = fn(u8);

    let _: fn(&F, usize) -> Result<Slot, UpdateError> = active_slot;
    let _: fn(&Installer) -> Option<u32> = Installer::received;
    let _: fn(&mut Installer, &mut F, u32) -> Outcome = Installer::begin;
    let _: fn(&mut Installer, &mut F, &[u8]) -> Outcome = Installer::write;
    let _: fn(&mut Installer, &mut F, Accept) -> Outcome = Installer::commit;
    let _: fn(&mut Updater) -> &mut Installer = Updater::installer;
    let _: fn(&mut Updater, u8, &mut F, Accept, Reply) -> Progress = Updater::receive;
    let _: fn(UpdateError) -> &'static str = UpdateError::message;
    has_fields!(Candidate<'a> { model: &'a Model<'a> });
    has_fields!(Candidate<'a> { header: &'a [u8], body: &'a [u8], trailer: &'a [u8] });
    // Users match it with no wildcard.
    let (Slot::First | Slot::Second) = slot;
}

/// Two slots in RAM. It has only the methods that the release asked for.
struct Slots([Vec<u8>; 2]);

impl Slots {
    fn erased() -> Self {
        let size = BLOB.len().next_multiple_of(PAGE) + PAGE;
        Self([vec![0xFF; size], vec![0xFF; size]])
    }
}

impl Flash for Slots {
    fn has_second_slot(&self) -> bool {
        true
    }

    fn slot_size(&self) -> u32 {
        self.0[0].len() as u32
    }

    fn page_size(&self) -> u32 {
        PAGE as u32
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        Ok(&self.0[slot as usize])
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        self.write(slot, offset, &[0xFF; PAGE])
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        let place = self.0[slot as usize].get_mut(offset as usize..offset as usize + bytes.len());
        place.ok_or(FlashError)?.copy_from_slice(bytes);
        Ok(())
    }
}

#[test]
fn an_installer_fills_a_slot_unless_the_firmware_rejects_the_model() {
    let (mut flash, mut installer) = (Slots::erased(), Installer::new(WORDS));
    for (is_accepted, outcome) in [(false, Err(UpdateError::Rejected)), (true, Ok(()))] {
        let erased = UpdateError::Model(hcnn::Error::Erased);
        assert_eq!(active_slot(&flash, WORDS), Err(erased));
        installer.begin(&mut flash, BLOB.len() as u32).unwrap();
        installer.write(&mut flash, BLOB).unwrap();
        assert_eq!(installer.received(), Some(BLOB.len() as u32));
        let mut seen = Vec::new();
        let once = |candidate: &Candidate<'_>| {
            seen = [candidate.header, candidate.body, candidate.trailer].concat();
            is_accepted
        };
        assert_eq!(installer.commit(&mut flash, once), outcome);
        assert_eq!(seen, BLOB);
    }
    let slot = active_slot(&flash, WORDS).unwrap();
    assert!(flash.read(slot).unwrap().starts_with(BLOB));
}

#[test]
fn an_updater_takes_frames_and_leaves_the_console_its_bytes() {
    use Progress::{Ignored, Reload, Taken};
    let (mut flash, mut updater) = (Slots::erased(), const { Updater::new(WORDS) });
    let installer = updater.installer();
    installer.begin(&mut flash, BLOB.len() as u32).unwrap();
    installer.write(&mut flash, BLOB).unwrap();

    let mut reply = Vec::new();
    // A letter for the console, then the frame of a commit.
    let progress = b"a\x02C\0\0\0\0\x84\xD5\x71\xD9\n"
        .map(|byte| updater.receive(byte, &mut flash, |_| true, |byte| reply.push(byte)));
    assert!(matches!(progress, [Ignored, Taken, .., Taken, Reload]));
    assert!(matches!(reply[..], [START, .., b'\n']));
    assert!(active_slot(&flash, WORDS).is_ok());
}

#[test]
fn errors_keep_their_codes() {
    const CODES: [u8; 8] = [
        UpdateError::DamagedFrame.code(),
        UpdateError::UnknownRequest.code(),
        UpdateError::NoSpareSlot.code(),
        UpdateError::TooLarge.code(),
        UpdateError::OutOfOrder.code(),
        UpdateError::Flash.code(),
        UpdateError::Model(hcnn::Error::Damaged).code(),
        UpdateError::Rejected.code(),
    ];
    assert_eq!(CODES, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(UpdateError::from(FlashError), UpdateError::Flash);
}
