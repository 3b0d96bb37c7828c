//! Packs the passages as sentences of stems, which spares core tokenising them for each question.

use std::collections::BTreeMap;

use hcnn::format::{Field, Stems};
use hcnn::text::Rules;
use rayon::prelude::*;

use crate::blob::Sections;

/// The section for these titles, questions and texts; `None` if they have too many stems to number.
pub(super) fn section(passages: &[[&str; 3]]) -> Option<Sections> {
    let read = |&passage: &[&str; 3]| {
        let mut sentences = Vec::new();
        Rules::V2.passage(passage, &mut |field, stems| {
            sentences.push((field, stems.to_vec()))
        });
        sentences
    };
    let passages: Vec<Vec<(Field, Vec<u32>)>> = passages.par_iter().map(read).collect();
    let mut numbers = BTreeMap::new();
    for (_, stems) in passages.iter().flatten() {
        numbers.extend(stems.iter().map(|&stem| (stem, 0)));
    }
    for (position, number) in numbers.values_mut().enumerate() {
        *number = u16::try_from(position).ok()?;
    }
    let (mut sentences, mut ends) = (Vec::new(), Vec::new());
    for passage in &passages {
        for (field, stems) in passage {
            sentences.extend([(stems.len() - 1) as u8, *field as u8]);
            sentences.extend(stems.iter().flat_map(|stem| numbers[stem].to_le_bytes()));
        }
        ends.extend((sentences.len() as u32).to_le_bytes());
    }
    Some(Sections::of(&Stems {
        hashes: &Vec::from_iter(numbers.keys().flat_map(|hash| hash.to_le_bytes())),
        sentences: &sentences,
        ends: &ends,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::stem;

    #[test]
    fn the_bytes_are_those_of_the_format() {
        let blob = section(&[["Keys", "Key? A key\n", "A"], ["", "", "keys"]]);
        let blob = blob.unwrap().finish();
        let stems: Stems<'_> = crate::blob::section(&blob).unwrap();
        let [a, key] = [&['a'][..], &['k', 'e', 'y']].map(stem);
        assert_eq!(
            stems.hashes,
            [a.min(key), a.max(key)].map(u32::to_le_bytes).concat()
        );
        let (a, key) = (u8::from(a > key), u8::from(key > a));
        let sentences: [&[u8]; 5] = [
            &[0, 0, key, 0],
            &[0, 1, key, 0],
            &[1, 2, a, 0, key, 0],
            &[0, 3, a, 0],
            &[0, 3, key, 0],
        ];
        assert_eq!(stems.sentences, sentences.concat());
        assert_eq!(stems.ends, [18, 0, 0, 0, 22, 0, 0, 0]);
    }
}
