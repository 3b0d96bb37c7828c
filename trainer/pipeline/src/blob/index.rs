//! Packs postings into the bytes of an index section.

use hcnn::format::{Index, bucket_of};
use hcnn::text::Features;

use super::Sections;

/// What one feature adds to one answer's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posting {
    /// The feature's hash.
    pub hash: u32,
    /// The answer's position.
    pub answer: u16,
    /// The weight.
    pub weight: f32,
}

/// More entries a bucket make the index smaller, and a look-up slower.
const ENTRIES_PER_BUCKET: usize = 4;

fn bucket_count(entries: usize) -> usize {
    (entries / ENTRIES_PER_BUCKET).clamp(1, 1 << 16)
}

/// At least eight bits, which leaves a weight the same eight as in a wide posting.
fn answer_bits(answers: usize) -> u8 {
    match answers.next_power_of_two().ilog2() as u8 {
        bits @ ..=Index::NARROW => bits.max(8),
        _ => Index::WIDE,
    }
}

/// The most bytes that the arrays of such an index take.
pub fn encoded_size(entries: usize, postings: usize, answers: usize) -> usize {
    let posting_bytes = if answer_bits(answers) == Index::WIDE {
        3
    } else {
        2
    };
    4 * (bucket_count(entries) + 1) + 2 * entries + posting_bytes * postings
}

/// Adds an index section whose scores are `factor` times those of `postings`. Each feature's
/// postings are stored in the order of their answers.
pub fn encode(
    sections: &mut Sections,
    postings: &[Posting],
    (answers, features): (usize, Features),
    factor: f32,
) {
    let answer_bits = answer_bits(answers);
    let top_level = if answer_bits == Index::WIDE {
        127
    } else {
        i16::MAX >> answer_bits
    };
    let largest = postings
        .iter()
        .map(|posting| posting.weight.abs())
        .fold(1e-9, f32::max);
    let step = largest / f32::from(top_level);
    let levels = postings
        .iter()
        .map(|p| (p.hash, p.answer, (p.weight / step).round() as i16));
    let mut levels: Vec<_> = levels.filter(|&(.., level)| level != 0).collect();
    levels.sort_unstable();

    let lists = levels.chunk_by(|a, b| a.0 == b.0);
    let count = bucket_count(
        lists
            .map(|list| list.len().div_ceil(Index::ENTRY_POSTINGS))
            .sum(),
    );
    // Features that the index cannot tell apart share one list, so that it too is in order.
    let key = |hash| (bucket_of(hash, count), Index::fingerprint(hash));
    levels.sort_by_key(|&(hash, answer, _)| (key(hash), answer));
    let lists = levels.chunk_by(|a, b| key(a.0) == key(b.0));

    let (mut buckets, mut entries) = (Vec::new(), Vec::new());
    let mut lists = lists
        .flat_map(|list| list.chunks(Index::ENTRY_POSTINGS))
        .peekable();
    for bucket in 0..=count {
        buckets.extend((entries.len() as u32).to_le_bytes());
        while let Some(list) = lists.next_if(|list| bucket_of(list[0].0, count) == bucket) {
            entries.extend((Index::fingerprint(list[0].0) | (list.len() as u16 - 1)).to_le_bytes());
            for &(_, answer, level) in list {
                if answer_bits == Index::WIDE {
                    entries.extend(answer.to_le_bytes());
                    entries.push(level as u8);
                } else {
                    entries.extend((((level as u16) << answer_bits) | answer).to_le_bytes());
                }
            }
        }
    }
    let scale = step * factor;
    sections.add(&Index {
        features,
        scale,
        answer_bits,
        buckets: &buckets,
        entries: &entries,
    });
}
