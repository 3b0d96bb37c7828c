//! The installer, on a mock flash.

use hcnn::Error;
use hcnn::update::{Candidate, Flash, Installer, Slot, UpdateError};
use kiosk::TwoSlots;

use crate::mock_flash::{SLOT_SIZE, Tear, WORKSPACE_WORDS, flash_with, running};
use crate::models::EDITIONS;

const TEARS: [Tear; 5] = [
    Tear::Nothing,
    Tear::FirstHalf,
    Tear::SecondHalf,
    Tear::SomeBits,
    Tear::Everything,
];

fn install(
    flash: &mut impl Flash,
    file: &[u8],
    piece: usize,
    accept: impl FnOnce(&Candidate<'_>) -> bool,
) -> Result<(), UpdateError> {
    let mut installer = Installer::new(WORKSPACE_WORDS);
    installer.begin(flash, file.len() as u32)?;
    file.chunks(piece)
        .try_for_each(|piece| installer.write(flash, piece))?;
    installer.commit(flash, accept)
}

#[test]
fn a_power_cut_at_any_write_or_erase_leaves_the_old_model_or_the_new() {
    let [old, new] = &*EDITIONS;
    for slot in [Slot::First, Slot::Second] {
        let mut uncut = flash_with(old, slot);
        install(&mut uncut, new, 256, |_| true).unwrap();
        assert_eq!(running(&uncut), Some(&new[..]));

        let mut came_back_new = 0;
        for (at, tear) in (0..uncut.0.operations).flat_map(|at| TEARS.map(|tear| (at, tear))) {
            let mut flash = flash_with(old, slot);
            flash.0.cut = Some((at, tear));
            let mut accepted = false;
            let result = install(&mut flash, new, 256, |_| {
                accepted = true;
                true
            });
            assert_eq!(result, Err(UpdateError::Flash));
            let survivor = running(&flash).unwrap().to_vec();
            assert!(
                survivor == *old || survivor == *new && accepted,
                "{at} {tear:?}"
            );
            came_back_new += usize::from(survivor == *new);

            // Whatever the cut left, the next update is as safe, and works.
            for again in [0, 1, at] {
                let mut retried = TwoSlots(flash.0.clone());
                retried.0.cut = Some((retried.0.operations + again, tear));
                _ = install(&mut retried, old, 256, |_| true);
                assert!([Some(&survivor[..]), Some(old)].contains(&running(&retried)));
            }
            flash.0.cut = None;
            install(&mut flash, new, 256, |_| true).unwrap();
            assert_eq!(running(&flash), Some(&new[..]));
        }
        assert!(came_back_new > 0);
    }
}

#[test]
fn pieces_of_any_size_install_the_same_bytes() {
    let [old, new] = &*EDITIONS;
    let mut flash = flash_with(&[], Slot::First);
    assert_eq!(running(&flash), None);
    for (piece, model) in [1, 7, 16, 20, 33, 1000, SLOT_SIZE]
        .into_iter()
        .zip([old, new].iter().cycle())
    {
        install(&mut flash, model, piece, |_| true).unwrap();
        assert_eq!(running(&flash), Some(&model[..]));
    }
}

#[test]
fn the_hook_sees_the_whole_file_and_can_reject_it() {
    let [old, new] = &*EDITIONS;
    let signed = [&new[..], b"signature"].concat();
    for slot in [Slot::First, Slot::Second] {
        let mut flash = flash_with(old, slot);
        let result = install(&mut flash, &signed, 256, |candidate| {
            assert_eq!([candidate.header, candidate.body].concat(), *new);
            assert_eq!(candidate.trailer, b"signature");
            assert_eq!(candidate.model.content_version(), "new");
            false
        });
        assert_eq!(result, Err(UpdateError::Rejected));
        assert_eq!(running(&flash), Some(&old[..]));
    }
}

#[test]
fn a_model_that_cannot_run_never_takes_over() {
    let [old, new] = &*EDITIONS;
    let mut flash = flash_with(old, Slot::Second);
    let mut refusal =
        |file: &[u8]| install(&mut flash, file, 256, |_| panic!("asked")).unwrap_err();
    let mut damaged = new.clone();
    damaged[100] ^= 1;
    assert_eq!(refusal(&damaged), UpdateError::Model(Error::Damaged));
    assert!(matches!(
        refusal(&new[..200]),
        UpdateError::Model(Error::Truncated { .. })
    ));
    assert!(matches!(refusal(&[]), UpdateError::Model(_)));
    assert_eq!(refusal(&[0; SLOT_SIZE + 1]), UpdateError::TooLarge);

    let mut installer = Installer::new(WORKSPACE_WORDS);
    assert_eq!(
        installer.write(&mut flash, new),
        Err(UpdateError::OutOfOrder)
    );
    installer.begin(&mut flash, 20).unwrap();
    assert_eq!(
        installer.write(&mut flash, new),
        Err(UpdateError::OutOfOrder)
    );
    installer.begin(&mut flash, 20).unwrap();
    assert_eq!(
        installer.commit(&mut flash, |_| true),
        Err(UpdateError::OutOfOrder)
    );
    assert_eq!(running(&flash), Some(&old[..]));

    let (mut flash, mut cramped) = (flash_with(&[], Slot::First), Installer::new(1));
    cramped.begin(&mut flash, new.len() as u32).unwrap();
    cramped.write(&mut flash, new).unwrap();
    let result = cramped.commit(&mut flash, |_| true);
    assert!(matches!(
        result,
        Err(UpdateError::Model(Error::WorkspaceTooSmall { .. }))
    ));
}
