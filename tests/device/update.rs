//! The installer, on a mock flash.

use std::sync::LazyLock;

use hcnn::format::Header;
use hcnn::update::{Candidate, Flash, Installer, Slot, UpdateError};
use hcnn::{Error, Model};
use hcnn_pipeline::blob::SIGNING_BYTES;
use hcnn_pipeline::deliver::signing::SigningKey;

use crate::mock_flash::{
    EVEN, Layout, MIXED, MockFlash, SLOT_SIZE, Tear, WIDE, WORKSPACE_WORDS, flash_with, running,
};
use crate::models::VERSIONS;

const TEARS: [Tear; 5] = [
    Tear::Nothing,
    Tear::FirstHalf,
    Tear::SecondHalf,
    Tear::SomeBits,
    Tear::Everything,
];

pub static KEY: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::from_seed([1; 32]).unwrap());
pub static PUBLIC_KEY: LazyLock<[u8; 32]> = LazyLock::new(|| KEY.public_key());

/// `signed` with one of its answers changed, and a checksum to match.
pub fn altered(signed: &[u8]) -> Vec<u8> {
    let mut file = signed.to_vec();
    let place = file.windows(8).position(|text| text == b"Upstairs");
    file[place.unwrap()] = b'u';
    let old = Header::parse(&file).unwrap();
    let new = Header::for_sections(old.version, &file[Header::SIZE..old.length as usize]);
    file[..Header::SIZE].copy_from_slice(&new.to_bytes());
    hcnn::Model::from_bytes(&file).unwrap();
    file
}

fn install(
    flash: &mut impl Flash,
    file: &[u8],
    piece: usize,
    accept: impl FnOnce(&Candidate<'_>) -> bool,
) -> Result<(), UpdateError> {
    install_with(None, flash, file, piece, accept)
}

fn install_with(
    key: Option<&'static [u8; 32]>,
    flash: &mut impl Flash,
    file: &[u8],
    piece: usize,
    accept: impl FnOnce(&Candidate<'_>) -> bool,
) -> Result<(), UpdateError> {
    let mut installer = Installer::new(WORKSPACE_WORDS);
    if let Some(key) = key {
        installer.require_signature(key);
    }
    installer.begin(flash, file.len() as u32)?;
    file.chunks(piece)
        .try_for_each(|piece| installer.write(flash, piece))?;
    installer.commit(flash, accept)
}

fn blob(file: &[u8]) -> &[u8] {
    &file[..Model::from_bytes(file).unwrap().size()]
}

#[test]
fn a_power_cut_at_any_write_or_erase_leaves_the_old_model_or_the_new() {
    let [old, new] = &*VERSIONS;
    let signed = [(old, 5), (new, 6), (new, 4)].map(|(own, number)| KEY.sign(own, number).unwrap());
    for layout in [EVEN, MIXED, WIDE] {
        for slot in [Slot::First, Slot::Second] {
            cut_everywhere(&flash_with(old, slot, layout), old, new, None);
            let [old, new, older] = &signed;
            cut_everywhere(&flash_with(old, slot, layout), old, new, Some(older));
        }
    }
}

/// With an `older` model to refuse, the device has a key.
fn cut_everywhere(start: &MockFlash, old: &[u8], new: &[u8], older: Option<&[u8]>) {
    let key = older.map(|_| &*PUBLIC_KEY);
    let install = |flash: &mut MockFlash, file| install_with(key, flash, file, 256, |_| true);
    let mut uncut = start.clone();
    install(&mut uncut, new).unwrap();
    assert_eq!(running(&uncut), Some(blob(new)));

    let mut came_back_new = 0;
    for (at, tear) in (0..uncut.operations).flat_map(|at| TEARS.map(|tear| (at, tear))) {
        let mut flash = start.clone();
        flash.cut = Some((at, tear));
        let mut accepted = false;
        let result = install_with(key, &mut flash, new, 256, |_| {
            accepted = true;
            true
        });
        assert_eq!(result, Err(UpdateError::Flash));
        let survivor = running(&flash).unwrap().to_vec();
        assert!(
            survivor == blob(old) || survivor == blob(new) && accepted,
            "{at} {tear:?}"
        );
        came_back_new += usize::from(survivor == blob(new));

        // Whatever the cut left, the next update is as safe, and works.
        for again in [0, 1, at] {
            let mut retried = flash.clone();
            retried.cut = Some((retried.operations + again, tear));
            _ = install(&mut retried, old);
            assert!([Some(&survivor[..]), Some(blob(old))].contains(&running(&retried)));
        }
        flash.cut = None;
        if let Some(older) = older {
            assert_eq!(install(&mut flash, older), Err(UpdateError::Older));
        }
        install(&mut flash, new).unwrap();
        assert_eq!(running(&flash), Some(blob(new)));
    }
    assert!(came_back_new > 0);
}

#[test]
fn pieces_of_any_size_install_the_same_bytes() {
    let [old, new] = &*VERSIONS;
    for layout in [EVEN, MIXED, WIDE] {
        let mut flash = flash_with(&[], Slot::First, layout);
        assert_eq!(running(&flash), None);
        for (piece, model) in [1, 7, 16, 20, 33, 1000, SLOT_SIZE]
            .into_iter()
            .zip([old, new].iter().cycle())
        {
            install(&mut flash, model, piece, |_| true).unwrap();
            assert_eq!(running(&flash), Some(&model[..]));
        }
    }
}

#[test]
fn a_file_of_any_length_arrives_whole_until_it_outgrows_the_slot() {
    for (layout, room) in [(MIXED, SLOT_SIZE), (WIDE, SLOT_SIZE - 16)] {
        let mut flash = flash_with(&[], Slot::First, layout);
        let mut file = VERSIONS[0].clone();
        for length in room - 40..=room + 1 {
            file.resize(length, length as u8);
            let result = install(&mut flash, &file, 256, |own| file.ends_with(own.trailer));
            assert_eq!(
                result.err(),
                (length > room).then_some(UpdateError::TooLarge)
            );
        }
    }
}

#[test]
fn pages_that_do_not_fit_the_slot_or_its_writes_are_never_erased() {
    for layout in [
        Layout([&[512, 1024]; 2], 16),
        Layout([&[0]; 2], 16),
        Layout([&[16]; 2], 32),
        Layout([&[512]; 2], 64),
    ] {
        let mut flash = flash_with(&[], Slot::First, layout);
        let result = install(&mut flash, &VERSIONS[0], 256, |_| true);
        assert_eq!((result, flash.operations), (Err(UpdateError::Flash), 0));
    }
}

#[test]
fn no_change_to_a_signed_file_is_taken() {
    let [old, new] = &*VERSIONS;
    let signed = KEY.sign(new, 0).unwrap();
    assert_eq!(signed.len(), new.len() + SIGNING_BYTES);
    assert_eq!(KEY.sign(&KEY.sign(new, 9).unwrap(), 0).unwrap(), signed);
    let mut flash = flash_with(old, Slot::First, EVEN);
    let mut install =
        |file: &[u8]| install_with(Some(&PUBLIC_KEY), &mut flash, file, 256, |_| true);
    for place in (0..20).chain(signed.len() - SIGNING_BYTES..signed.len()) {
        let mut file = signed.clone();
        file[place] ^= 1;
        assert!(install(&file).is_err(), "{place}");
    }
    let (short, long) = (&signed[..signed.len() - 1], [&signed[..], b"\0"].concat());
    for file in [short, &long, &altered(&signed)] {
        assert_eq!(install(file), Err(UpdateError::WrongSignature));
    }
    assert_eq!(install(blob(&signed)), Err(UpdateError::Unsigned));
    // The same number again is no step back.
    assert_eq!([install(&signed), install(&signed)], [Ok(()); 2]);
}

#[test]
fn the_hook_sees_the_whole_file_and_can_reject_it() {
    let [old, new] = &*VERSIONS;
    let signed = [&new[..], b"signature"].concat();
    for slot in [Slot::First, Slot::Second] {
        let mut flash = flash_with(old, slot, EVEN);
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
    let [old, new] = &*VERSIONS;
    let mut flash = flash_with(old, Slot::Second, EVEN);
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

    let (mut flash, mut cramped) = (flash_with(&[], Slot::First, EVEN), Installer::new(1));
    cramped.begin(&mut flash, new.len() as u32).unwrap();
    cramped.write(&mut flash, new).unwrap();
    let result = cramped.commit(&mut flash, |_| true);
    assert!(matches!(
        result,
        Err(UpdateError::Model(Error::WorkspaceTooSmall { .. }))
    ));
}
