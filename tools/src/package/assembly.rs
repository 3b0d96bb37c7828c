//! A sealed Cortex-M archive as assembly source, for the Arduino cores that link no precompiled
//! library. The code stays as bytes, and only its references become text again.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use object::elf::{R_ARM_ABS32, R_ARM_THM_JUMP24, R_ARM_THM_MOVT_ABS, R_ARM_THM_MOVW_ABS_NC};
use object::read::archive::ArchiveFile;
use object::{File, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags};
use object::{RelocationTarget, SectionKind, Symbol, SymbolKind};

/// The crate knows it by an older name.
const R_ARM_THM_CALL: u32 = object::elf::R_ARM_THM_PC22;

/// Source that is empty unless the preprocessor finds `condition` true.
pub fn source(archive: &[u8], condition: &str) -> Result<String> {
    let member = ArchiveFile::parse(archive)?.members().next();
    let file = File::parse(member.context("the archive is empty")??.data(archive)?)?;
    let mut out = format!(
        "// The engine's archive as source, written by `cargo xtask package arduino`.\n\
        #if {condition}\n.syntax unified\n.thumb\n"
    );
    // Each keeps a section of its own, so that the linker still drops what is not used.
    for section in file.sections() {
        let (kind, flags) = match section.kind() {
            SectionKind::Text => ("text", "ax"),
            SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => ("rodata", "a"),
            _ => continue,
        };
        let (index, bytes) = (section.index(), section.data()?);
        writeln!(out, ".section .{kind}.hcnn.{index},\"{flags}\",%progbits")?;
        let align = format!(".balign {}, 0\n", section.align().max(1));
        writeln!(out, "{align}.L{index}:")?;

        // The lines at each offset, and how many bytes they stand for.
        let mut lines = BTreeMap::from([(bytes.len(), (String::new(), 0))]);
        let symbols = file.symbols();
        for symbol in symbols.filter(|own| own.section_index() == Some(index) && is_function(own)) {
            let (text, _) = lines.entry(symbol.address() as usize & !1).or_default();
            let name = name(&symbol)?;
            if symbol.is_global() {
                writeln!(text, ".global {name}")?;
            }
            writeln!(text, ".thumb_func\n{name}:")?;
        }
        for (offset, relocation) in section.relocations() {
            let word = u32::from_le_bytes(bytes[offset as usize..][..4].try_into()?);
            let (text, size) = lines.entry(offset as usize).or_default();
            writeln!(text, "{}", reference(&file, &relocation, word)?)?;
            *size = 4;
        }
        let mut done = 0;
        for (offset, (text, size)) in lines {
            for run in bytes[done..offset].chunks(32) {
                let numbers = Vec::from_iter(run.iter().map(u8::to_string));
                writeln!(out, ".byte {}", numbers.join(","))?;
            }
            out += &text;
            done = offset + size;
        }
        // The assembler would pad with no-ops, where a linker has zeros.
        out += &align;
    }
    Ok(out + "#endif\n")
}

fn is_function(symbol: &Symbol<'_, '_>) -> bool {
    symbol.kind() == SymbolKind::Text
}

fn name(symbol: &Symbol<'_, '_>) -> Result<String> {
    let section = symbol
        .section_index()
        .context("the archive has an import")?;
    Ok(match is_function(symbol) {
        true if symbol.is_global() => symbol.name()?.to_owned(),
        true => format!("hcnn.{}", symbol.index()),
        false => format!(".L{section}+{}", symbol.address()),
    })
}

/// The line that assembles to `word` with its relocation. Arm keeps the addend in the word itself.
fn reference(file: &File<'_>, relocation: &Relocation, word: u32) -> Result<String> {
    let (RelocationTarget::Symbol(target), RelocationFlags::Elf { r_type }) =
        (relocation.target(), relocation.flags())
    else {
        bail!("a relocation has no symbol");
    };
    let target = name(&file.symbol_by_index(target)?)?;
    let bits = |first: u32, count: u32| word >> first & ((1 << count) - 1);
    // MOVW's and MOVT's operand is imm4:i:imm3:imm8.
    let operand = (bits(0, 4) << 12 | bits(10, 1) << 11 | bits(28, 3) << 8 | bits(16, 8)) as i16;
    let register = bits(24, 4);
    Ok(match (r_type, word) {
        (R_ARM_ABS32, _) => format!(".4byte {target}{:+}", word as i32),
        (R_ARM_THM_CALL, 0xFFFE_F7FF) => format!("bl {target}"),
        (R_ARM_THM_JUMP24, 0xBFFE_F7FF) => format!("b.w {target}"),
        (R_ARM_THM_MOVW_ABS_NC, _) => format!("movw r{register}, #:lower16:{target}{operand:+}"),
        (R_ARM_THM_MOVT_ABS, _) => format!("movt r{register}, #:upper16:{target}{operand:+}"),
        _ => bail!("relocation {r_type} of {word:#x} has no line in tools/src/package/assembly.rs"),
    })
}
