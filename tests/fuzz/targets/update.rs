//! Whatever arrives on the serial line, the device keeps a model, and changes it only on a commit.
//!
//! Each line of the input is a step: a letter that [`traffic`] knows, and its bytes.
#![no_main]

use std::sync::LazyLock;

use hcnn::Model;
use hcnn::update::frame::{self, Decoder};
use hcnn::update::message::{Capacity, Reply, Request};
use hcnn::update::{Flash, FlashError, Progress, Slot, Updater, WRITE_UNIT, active_slot};
use hcnn_trainer::{Checkpoint, ExportOptions, FitOptions, ReadOptions, read_bytes};

const SLOT_SIZE: usize = 1024;
const PAGE_SIZE: usize = 64;
const WORKSPACE_WORDS: usize = 1024;

/// The model that the device starts with, and the one to send.
static MODELS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let file = b"question,answer\nopen,a\ncafe,b\n";
    let data = read_bytes("faq.csv", file, &ReadOptions::default()).unwrap();
    let mut options = FitOptions::default();
    (options.dimensions, options.epochs) = (Some(2), Some(1));
    let checkpoint = Checkpoint::fit(&data, None, &options).unwrap();
    ["old", "new"].map(|version| {
        let mut options = ExportOptions::default();
        options.content_version = Some(version.into());
        checkpoint.export(&options).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let mut flash = Slots([[0; SLOT_SIZE]; 2]);
    flash.0[0][..MODELS[0].len()].copy_from_slice(&MODELS[0]);
    let mut updater = Updater::new(WORKSPACE_WORDS);
    let (mut sent, mut host) = (0, Decoder::new());
    let mut expected = "old".to_owned();
    for step in script.split(|&byte| byte == b'\n') {
        for byte in traffic(step, &mut sent) {
            let mut accepted = None;
            let progress = updater.receive(
                byte,
                &mut flash,
                |candidate| {
                    let version = candidate.model.content_version().to_owned();
                    accepted = (step != b"C!").then_some(version);
                    accepted.is_some()
                },
                |byte| {
                    if host.push(byte) {
                        let reply = host.payload().and_then(Reply::parse);
                        Capacity::parse(reply.expect("replies are well formed").data);
                    }
                },
            );
            if let Some(version) = accepted {
                assert_eq!(progress, Progress::Reload);
                expected = version;
            }
        }
        let slot = active_slot(&flash, WORKSPACE_WORDS).expect("a model is left");
        let model = Model::from_bytes(&flash.0[slot as usize]).unwrap();
        assert_eq!(model.content_version(), expected);
    }
});

/// The bytes on the line for one step. `sent` counts the new model's bytes sent so far.
fn traffic(step: &[u8], sent: &mut usize) -> Vec<u8> {
    let mut line = Vec::new();
    let send = &mut |byte| line.push(byte);
    let new = &MODELS[1];
    match *step {
        [b'B', ..] => {
            *sent = 0;
            let length = new.len() as u32;
            Request::Begin { length }.encode(send);
        }
        [b'D', count, ..] => {
            let (offset, rest) = (*sent as u32, &new[*sent..]);
            let bytes = &rest[..rest.len().min(count.into())];
            *sent += bytes.len();
            Request::Data { offset, bytes }.encode(send);
        }
        [b'C', ..] => Request::Commit.encode(send),
        // Any payload, with a correct checksum.
        [b'F', ref payload @ ..] => frame::encode(&[payload], send),
        _ => return step.to_vec(),
    }
    line
}

/// Flash that panics where a real one would be misused.
struct Slots([[u8; SLOT_SIZE]; 2]);

impl Flash for Slots {
    fn has_second_slot(&self) -> bool {
        true
    }

    fn slot_size(&self) -> u32 {
        SLOT_SIZE as u32
    }

    fn page_size(&self) -> u32 {
        PAGE_SIZE as u32
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        Ok(&self.0[slot as usize])
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        assert_eq!(offset as usize % PAGE_SIZE, 0);
        self.0[slot as usize][offset as usize..][..PAGE_SIZE].fill(0xFF);
        Ok(())
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        assert_eq!(
            [offset as usize, bytes.len()].map(|n| n % WRITE_UNIT),
            [0; 2]
        );
        let place = &mut self.0[slot as usize][offset as usize..][..bytes.len()];
        assert!(place.iter().all(|&byte| byte == 0xFF), "not erased");
        place.copy_from_slice(bytes);
        Ok(())
    }
}
