//! ELF files: linked programs, and data for QEMU to load.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};

/// A 32-bit ELF file.
pub struct Image(Vec<u8>);

impl Image {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self(bytes))
    }

    /// The addresses of `"model"` or `"workspace"`, as the board's `memory.x` sets them.
    pub fn region(&self, name: &str) -> Result<Range<u64>> {
        let elf = self.parse()?;
        let address = |edge: &str| {
            let symbol = elf.symbol_by_name(&format!("_{name}_{edge}"));
            symbol
                .map(|symbol| symbol.address())
                .with_context(|| format!("no {name} region"))
        };
        Ok(address("start")?..address("end")?)
    }

    /// What is written to flash: each piece's address and bytes.
    pub fn segments(&self) -> Result<Vec<(u32, &[u8])>> {
        let headers = self.parse()?.elf_program_headers().iter();
        let loaded = headers.filter(|header| {
            header.p_type(LittleEndian) == PT_LOAD && header.p_filesz(LittleEndian) > 0
        });
        loaded
            .map(|header| {
                let bytes = header.data(LittleEndian, &self.0[..]).ok();
                Ok((
                    header.p_paddr(LittleEndian),
                    bytes.context("truncated ELF file")?,
                ))
            })
            .collect()
    }

    /// The same as one piece, with erased bytes in any gaps.
    pub fn flattened(&self) -> Result<(u32, Vec<u8>)> {
        let segments = self.segments()?;
        let start = segments.iter().map(|&(address, _)| address).min();
        let start = start.context("the firmware is empty")?;
        let mut flash = Vec::new();
        for (address, bytes) in segments {
            let offset = (address - start) as usize;
            flash.resize(flash.len().max(offset + bytes.len()), 0xFF);
            flash[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok((start, flash))
    }

    /// Code and constants, in bytes.
    pub fn flash_bytes(&self) -> Result<u64> {
        Ok(self
            .segments()?
            .iter()
            .map(|(_, bytes)| bytes.len() as u64)
            .sum())
    }

    fn parse(&self) -> Result<ElfFile32<'_, LittleEndian>> {
        ElfFile32::parse(&self.0[..]).context("not a 32-bit ELF file")
    }
}

/// An ELF file that holds nothing but `bytes`, to be loaded at `address`.
pub fn with_one_segment(address: u32, bytes: &[u8]) -> Vec<u8> {
    const FILE_HEADER: u32 = 52;
    const SEGMENT_HEADER: u32 = 32;
    let halves = |low: u32, high: u32| low | high << 16;
    let (offset, size) = (FILE_HEADER + SEGMENT_HEADER, bytes.len() as u32);
    // 32-bit, little-endian, version 1.
    let identity = [u32::from_le_bytes(object::elf::ELFMAG), 0x01_01_01, 0, 0];
    // An executable for no machine, with one segment and no sections.
    let file = [
        2,
        1,
        0,
        FILE_HEADER,
        0,
        0,
        halves(FILE_HEADER, SEGMENT_HEADER),
        1,
        0,
    ];
    let segment = [
        PT_LOAD,
        offset,
        address,
        address,
        size,
        size,
        object::elf::PF_R,
        1,
    ];
    let words = identity.into_iter().chain(file).chain(segment);
    words
        .flat_map(u32::to_le_bytes)
        .chain(bytes.iter().copied())
        .collect()
}
