//! Joins a board's firmware and a model in one UF2 file.

use std::collections::BTreeMap;

use hcnn::Model;

use super::uf2::{self, BLOCK_SIZE, HAS_FAMILY, MAGIC_END, MAGIC_START, PAGE_SIZE};
use crate::message::plain;
use crate::pack::{ABSOLUTE_FAMILY, BoardSpec, RP2040_FAMILY, UF2_SECTOR};
use crate::{Error, Result, require};

/// A block with this flag is a comment.
const NOT_FOR_FLASH: u32 = 1;
/// The RP2350's secure Arm and RISC-V programs.
const RP2350_PROGRAMS: [u32; 2] = [0xE48B_FF59, 0xE48B_FF5A];
const PICO_FLASH: u32 = 0x1000_0000;

type Page = [u8; PAGE_SIZE];

/// A program that suits a board, and leaves its model's place free.
pub struct Firmware {
    board: BoardSpec,
    /// Where the example firmware has its second slot.
    second_slot: Option<u32>,
    /// By their addresses.
    pages: BTreeMap<u32, Page>,
}

impl Firmware {
    /// Whether a UF2 file has a model in it, and so is an output rather than a firmware.
    pub fn holds_model(file: &[u8], board: &BoardSpec) -> bool {
        let mut blocks = file.as_chunks::<BLOCK_SIZE>().0.iter();
        blocks.any(|own| Some(word(own, 3)) == board.address && own[32..].starts_with(b"HCNN"))
    }

    /// Reads the UF2 file called `name`. A board that `has_second_slot` has it right after the first.
    pub fn read(name: &str, file: &[u8], board: &BoardSpec, has_second_slot: bool) -> Result<Self> {
        let ((family, address), device) = (board.uf2_place()?, plain(&board.name));
        let damaged = || {
            Error::Input(format!(
                "{name} is damaged, or is no UF2 file; download or copy the firmware again"
            ))
        };
        let (blocks @ [_, ..], []) = file.as_chunks::<BLOCK_SIZE>() else {
            return Err(damaged());
        };
        let mut own = Vec::new();
        for block in blocks {
            let [flags, size, count, kind] = [2, 4, 6, 7].map(|place| word(block, place));
            if [0, 1, 127].map(|place| word(block, place))
                != [MAGIC_START[0], MAGIC_START[1], MAGIC_END]
            {
                return Err(damaged());
            }
            let suits = match family {
                // picotool starts with half of a two-block file, for erratum E10. That is to put an
                // absolute block first, and all of ours are absolute.
                ABSOLUTE_FAMILY => RP2350_PROGRAMS.contains(&kind) || kind == family && count != 2,
                _ => kind == family,
            };
            if suits && flags & (HAS_FAMILY | NOT_FOR_FLASH) == HAS_FAMILY {
                own.push((word(block, 3), size, count, block));
            }
        }
        require!(
            !own.is_empty(),
            Input,
            "{name} is for another kind of board than {device}; get the firmware for {device}, or \
             choose the board that you have"
        );
        require!(
            !Self::holds_model(file, board),
            Input,
            "{name} has a model in it; use the file that has only the firmware"
        );
        let mut pages = BTreeMap::new();
        for &(target, size, count, block) in &own {
            let page = block[32..].first_chunk().copied().ok_or_else(damaged)?;
            let is_whole = count as usize == own.len() && size as usize == PAGE_SIZE;
            if !is_whole || !target.is_multiple_of(size) || pages.insert(target, page).is_some() {
                return Err(damaged());
            }
        }
        let is_pico = matches!(family, RP2040_FAMILY | ABSOLUTE_FAMILY);
        require!(
            !is_pico || pages.contains_key(&PICO_FLASH),
            Input,
            "{name} holds no program that {device} would start; get the kiosk's firmware for {device}"
        );
        let slot = board.slot.0 as u32;
        let second_slot = has_second_slot.then_some(address + slot);
        let end = second_slot.unwrap_or(address).saturating_add(slot);
        require!(
            pages.range(address..end).next().is_none(),
            Input,
            "{name} takes the place where {device} keeps its model; get the kiosk's firmware for {device}"
        );
        Ok(Self {
            board: board.clone(),
            second_slot,
            pages,
        })
    }

    /// One file that writes the firmware and `blob`. It spares the sectors between them, where a
    /// device keeps its log.
    pub fn join(&self, blob: &[u8]) -> Result<Vec<u8>> {
        self.board.check(&Model::from_bytes(blob)?)?;
        let ((family, address), mut pages) = (self.board.uf2_place()?, self.pages.clone());
        pages.extend(uf2::pages(address, blob));
        // The first slot wins. But were the firmware to refuse this model, it would run an older one
        // from the second, and nobody would notice.
        pages.extend(self.second_slot.map(|start| (start, [0xFF; PAGE_SIZE])));
        // The RP2040 tells sectors apart by the blocks' numbers, so each must be whole (erratum E14).
        for start in Vec::from_iter(pages.keys().map(|own| own / UF2_SECTOR * UF2_SECTOR)) {
            for offset in (0..UF2_SECTOR).step_by(PAGE_SIZE) {
                pages.entry(start + offset).or_insert([0xFF; PAGE_SIZE]);
            }
        }
        // A change of family would start another transfer, so the program takes the model's.
        Ok(uf2::encode_pages(family, pages.into_iter()))
    }
}

fn word(block: &[u8; BLOCK_SIZE], place: usize) -> u32 {
    u32::from_le_bytes(block.as_chunks().0[place])
}
