//! Turns a trained network into its two sections.

use hcnn::format::{self, Numbers, Precision, SentenceConvolution, Sentences, WordConvolution};

use super::{Network, Tensor};
use crate::blob::quantise::{PackedDense, best_scale, code};
use crate::blob::vocabulary::PackedVocabulary;
use crate::blob::{Sections, float_bytes, number_bytes};
use crate::learn::Architecture;
use crate::learn::scorer::Cut;
use crate::maths::linear::dot;

/// The `count` rows that move z most, by their length and how often they occur.
fn rows_to_keep(network: &Network, count: usize) -> Vec<usize> {
    let entries = &network.lexicon.entries;
    let mut rows: Vec<usize> = (0..entries.len()).collect();
    rows.sort_by_cached_key(|&row| {
        let vector = network.vector(row);
        std::cmp::Reverse((entries[row].frequency * dot(vector, vector)).to_bits())
    });
    rows.truncate(count);
    rows
}

/// The word convolution's arrays.
struct PackedWords {
    vectors: Vec<u8>,
    scales: Vec<u8>,
    taps: Vec<u8>,
    bias: Vec<u8>,
}

impl PackedWords {
    fn new(network: &Network, rows: &[usize], precision: Precision) -> Self {
        let d = network.shape.dimensions;
        let padded = |row: &[f32]| [row, &vec![0.0; d.next_multiple_of(8) - d]].concat();
        let taps = network.tensor(Tensor::W1).iter().copied();
        let bias = network.tensor(Tensor::B1).chunks_exact(d).flat_map(padded);
        if precision == Precision::F32 {
            return Self {
                vectors: float_bytes(rows.iter().flat_map(|&row| padded(network.vector(row)))),
                scales: Vec::new(),
                taps: float_bytes(taps),
                bias: float_bytes(bias),
            };
        }

        let exact: Vec<f32> = rows
            .iter()
            .map(|&r| best_scale(network.vector(r), precision))
            .collect();
        let unit = exact.iter().copied().fold(1e-12, f32::max) / 255.0;
        let scales: Vec<u8> = exact
            .iter()
            .map(|scale| ((scale / unit).round() as u8).max(1))
            .collect();
        let mut vectors = Vec::new();
        for (&row, &scale) in rows.iter().zip(&scales) {
            for weights in padded(network.vector(row)).chunks(8 / precision.bits()) {
                let codes = weights
                    .iter()
                    .map(|&x| code(x, f32::from(scale) * unit, precision));
                vectors.push(codes.rfold(0, |byte, code| byte << precision.bits() | code) as u8);
            }
        }
        let fixed = |x, bits| Numbers::Fixed.store(x, bits);
        Self {
            vectors,
            scales,
            taps: taps
                .flat_map(|tap| fixed(tap * unit, WordConvolution::TAP_BITS))
                .collect(),
            bias: bias
                .flat_map(|bias| fixed(bias, WordConvolution::BIAS_BITS))
                .collect(),
        }
    }
}

/// Adds the vocabulary and network sections of this format, with scores `factor` times the network's.
pub fn add(sections: &mut Sections, version: u16, network: &Network, cut: Cut, factor: f32) {
    let (shape, numbers) = (network.shape, Numbers::of(cut.precision, version));
    let kept = rows_to_keep(network, cut.rows);
    let hashes: Vec<u32> = kept
        .iter()
        .map(|&row| network.lexicon.entries[row].hash())
        .collect();
    let vocabulary = PackedVocabulary::new(&hashes);
    sections.add(&vocabulary.view(network.lexicon.pieces));
    let rows: Vec<usize> = vocabulary
        .order
        .iter()
        .map(|&position| kept[position])
        .collect();
    let words = PackedWords::new(network, &rows, cut.precision);

    let scaled = |tensor| {
        network
            .tensor(tensor)
            .iter()
            .map(|x| x * factor)
            .collect::<Vec<_>>()
    };
    let [w4, w5] = [Tensor::W4, Tensor::W5]
        .map(|tensor| cut.of_layer(network.tensor(tensor).len() < network.vectors().len() / 4));
    let pairwise =
        PackedDense::with_numbers(numbers, network.tensor(Tensor::W4), shape.width(), &[], w4);
    let output = PackedDense::with_numbers(
        numbers,
        &scaled(Tensor::W5),
        shape.z_length(),
        &scaled(Tensor::B5),
        w5,
    );
    let [w3, b3] = [Tensor::W3, Tensor::B3]
        .map(|t| number_bytes(numbers, network.tensor(t), Numbers::FRACTION_BITS));
    let packed = format::Network {
        words: WordConvolution {
            precision: cut.precision,
            dimensions: shape.dimensions as u16,
            filters: shape.filters as u16,
            window: shape.word_window as u16,
            padding: shape.padding as u16,
            vectors: &words.vectors,
            scales: &words.scales,
            taps: &words.taps,
            bias: &words.bias,
        },
        sentences: match shape.architecture {
            Architecture::HcnnE | Architecture::Hcnn => Sentences::Convolved(SentenceConvolution {
                taps: &w3,
                bias: &b3,
            }),
            Architecture::Cnn2 => Sentences::Averaged,
            Architecture::Flat => Sentences::Joined,
        },
        pairwise: shape.has_pairwise_layer().then(|| pairwise.view()),
        unit_length: shape.unit_length,
        output: output.view(),
    };
    match version {
        1 => sections.add(&packed),
        _ => sections.add_aligned(&packed),
    }
}
