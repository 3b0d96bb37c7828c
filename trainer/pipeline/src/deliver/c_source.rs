//! A blob as a C array and its header. None of the user's text appears in them except as numbers.

use hcnn::Model;

use crate::{Result, require};

const BYTES_A_LINE: usize = 16;

/// Any alignment works, but a Cortex-M4 multiplies sooner at this one.
const ALIGNED: &str = "#ifdef __GNUC__\n__attribute__((aligned(4)))\n#endif\n";

/// The Teensy 4 copies every constant to RAM, but for this section's.
const IN_FLASH: &str = "#ifdef __IMXRT1062__\n__attribute__((section(\".progmem\")))\n#endif\n";

/// How both files start.
pub const NOTICE: &str = "// Written by `trainer export --format c`.";

/// Covers the C library's `hcnn_engine`, which has the same bound as an assertion.
const ENGINE_SIZE: &str = "512u + 160u * sizeof(void *)";

const KEYWORDS: &str = "asm auto bool break case char class const continue default delete do \
    double else enum export extern false float for goto hcnn if inline int long main new private \
    public register restrict return short signed sizeof static struct switch template this true \
    typedef union unsigned void volatile while";

/// The two files.
#[non_exhaustive]
pub struct CSource {
    /// Defines the array. It includes nothing.
    pub source: String,
    /// Declares the array, `NAME_SIZE` and `NAME_MEMORY_SIZE`.
    pub header: String,
}

/// The array's name for a file called `stem`.
pub fn identifier(stem: &str) -> Result<String> {
    let name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    require!(
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && !KEYWORDS.split(' ').any(|keyword| keyword == name),
        Usage,
        "the file's name becomes the array's, and C cannot use {name:?}; choose one like model.c"
    );
    Ok(name)
}

/// Writes `blob` as an array whose name came from [`identifier`].
pub fn generate(name: &str, blob: &[u8]) -> Result<CSource> {
    let workspace = (4 * Model::from_bytes(blob)?.workspace_words()).next_multiple_of(8);
    let (upper, size) = (name.to_uppercase(), blob.len());
    let header = format!(
        "{NOTICE}
#ifndef HCNN_MODEL_{upper}_H
#define HCNN_MODEL_{upper}_H

#define {upper}_SIZE {size}u
// Enough memory for hcnn_open.
#define {upper}_MEMORY_SIZE ({workspace}u + {ENGINE_SIZE})

#ifdef __cplusplus
extern \"C\" const unsigned char {name}[{upper}_SIZE];
#else
extern const unsigned char {name}[{upper}_SIZE];
#endif

#endif
"
    );
    let mut source =
        format!("{NOTICE}\n{ALIGNED}{IN_FLASH}const unsigned char {name}[{size}] = {{\n");
    for line in blob.chunks(BYTES_A_LINE) {
        source += "   ";
        source.extend(line.iter().map(|byte| format!(" {byte:#04x},")));
        source += "\n";
    }
    source += "};\n";
    Ok(CSource { source, header })
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn a_file_name_becomes_an_identifier_or_an_error() {
        assert_eq!(identifier("museum v2*/\"").unwrap(), "museum_v2___");
        for stem in ["2024", "", "default", "模型"] {
            assert!(identifier(stem).is_err(), "{stem}");
        }
    }
}
