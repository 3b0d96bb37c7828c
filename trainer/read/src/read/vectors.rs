//! Reads word vectors in the text formats of word2vec, fastText and GloVe.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::message::{counted, quoted};

/// Words and their vectors in file order, which these formats make commonest first.
#[derive(Clone, Debug, PartialEq)]
pub struct WordVectors {
    /// The length of every vector.
    pub dimensions: usize,
    /// Each word as the file spells it. A repeated word keeps its first vector.
    pub rows: Vec<(String, Vec<f32>)>,
}

impl WordVectors {
    /// Reads the words for which `keep(rank, word)` holds. Published files run to gigabytes, so
    /// the numbers of other words are not parsed. Errors call the file `name`.
    pub fn parse(
        name: &str,
        file: impl Read,
        mut keep: impl FnMut(usize, &str) -> bool,
    ) -> Result<Self> {
        let (mut promised_words, mut dimensions) = (None, None);
        let (mut seen, mut rows, mut rank) = (HashSet::new(), Vec::new(), 0);
        let text = DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(file);
        for (line, number) in BufReader::new(text).lines().zip(1..) {
            let line = line.with_context(|| {
                format!(
                    "{name}:{number}: cannot read this as UTF-8 text; unpack a compressed file, \
                     and save binary word2vec vectors as text"
                )
            })?;
            let line = line.trim_ascii();
            let mut fields = line.split_ascii_whitespace();
            let Some(word) = fields.next() else { continue };
            if dimensions.is_none()
                && let Some((words, length)) = header(line)
            {
                (promised_words, dimensions) = (Some(words), Some(length));
                continue;
            }
            let length = *dimensions.get_or_insert_with(|| fields.clone().count());
            ensure!(
                length > 0,
                "{name}:{number}: expected a word and its numbers, separated by spaces"
            );
            if keep(rank, word)
                && !seen.contains(word)
                && let Some(vector) = numbers(&fields.collect::<Vec<_>>(), length)
                    .with_context(|| format!("{name}:{number}: bad vector for {}", quoted(word)))?
            {
                seen.insert(word.to_owned());
                rows.push((word.to_owned(), vector));
            }
            rank += 1;
        }
        let Some(dimensions) = dimensions.filter(|_| rank > 0) else {
            bail!("{name} holds no word vectors");
        };
        if let Some(words) = promised_words.filter(|&words| words > rank) {
            bail!(
                "{name} ends after {rank} of the {words} words that its first line promises; \
                 download it again, or delete that line if you cut the file on purpose"
            );
        }
        Ok(Self { dimensions, rows })
    }
}

/// word2vec's first line: the number of words and of dimensions.
fn header(line: &str) -> Option<(usize, usize)> {
    let (words, dimensions) = line.split_once([' ', '\t'])?;
    Some((words.parse().ok()?, dimensions.trim().parse().ok()?))
}

/// `None` for an entry with a space in its name, of which GloVe's largest file has a few.
fn numbers(fields: &[&str], length: usize) -> Result<Option<Vec<f32>>> {
    if fields.len() > length && fields[0].parse::<f32>().is_err() {
        return Ok(None);
    }
    let (found, expected) = (fields.len(), counted(length, "number"));
    ensure!(found == length, "expected {expected}, found {found}");
    let number = |field: &&str| {
        let value = field.parse::<f32>().ok().filter(|value| value.is_finite());
        value.with_context(|| format!("{} is not a finite number", quoted(field)))
    };
    fields.iter().map(number).collect::<Result<_>>().map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(bytes: &[u8]) -> Result<WordVectors> {
        WordVectors::parse("v.txt", bytes, |_, _| true)
    }

    #[test]
    fn every_way_to_save_the_same_vectors_reads_alike() {
        let expected = WordVectors {
            dimensions: 2,
            rows: vec![
                ("open".into(), vec![1.0, -0.5]),
                ("café".into(), vec![0.25, 2.0]),
            ],
        };
        for file in [
            "open 1 -0.5\ncafé 0.25 2",
            "2 2\nopen 1 -0.5 \ncafé 2.5e-1 2 \n",
            "\u{feff}2 2\r\nopen\t1\t-0.5\r\n\r\ncafé\t0.25\t2\r\n",
            "open 1 -0.5\n. . . 3 3\ncafé 0.25 2\nopen 9 9\n",
        ] {
            assert_eq!(parse(file.as_bytes()).unwrap(), expected, "{file:?}");
            let marked = format!("\u{feff}{}", file.trim_start_matches('\u{feff}'));
            let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(parse(&utf16).unwrap(), expected, "{file:?}");
        }
    }

    #[test]
    fn keeps_only_the_words_asked_for() {
        let file = "3 1\nthe 1\nof 2\nzebra 3\n".as_bytes();
        let read = WordVectors::parse("v.txt", file, |rank, word| rank < 1 || word == "zebra");
        let words: Vec<_> = read.unwrap().rows.into_iter().map(|row| row.0).collect();
        assert_eq!(words, ["the", "zebra"]);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line_and_cause() {
        for (file, message) in [
            (&b""[..], "v.txt holds no word vectors"),
            (b"question,answer\n", "v.txt:1: expected a word and its"),
            (b"a 1 2\nb 1\n", "v.txt:2: bad vector for \"b\": expected 2"),
            (b"a 1 2\nb 1 2 3\n", "expected 2 numbers, found 3"),
            (b"a 1 NaN\n", "\"NaN\" is not a finite number"),
            (b"3 2\na 1 2\n", "ends after 1 of the 3 words"),
            (b"1 2\na \x00\x00\x80\xbf", "v.txt:2: cannot read this as"),
        ] {
            let error = format!("{:#}", parse(file).unwrap_err());
            assert!(error.contains(message), "{error}");
        }
    }
}
