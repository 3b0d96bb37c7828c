//! Turns a trained network into its two sections.

use hcnn::format::{
    self, Arithmetic, FloatArithmetic, Numbers, Precision, SentenceConvolution, Sentences,
    WideFilters, WordConvolution,
};

use super::{Network, Tensor};
use crate::blob::quantise::{PackedDense, best_scale, code};
use crate::blob::vocabulary::PackedVocabulary;
use crate::blob::{Sections, float_bytes, number_bytes};
use crate::learn::Architecture;
use crate::learn::scorer::SizeVariant;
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
    /// What a scale of one stands for.
    unit: f32,
}

impl PackedWords {
    fn new(network: &Network, rows: &[usize], precision: Precision, numbers: Numbers) -> Self {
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
                unit: 1.0,
            };
        }

        let exact: Vec<f32> = rows
            .iter()
            .map(|&r| best_scale(network.vector(r), precision))
            .collect();
        let unit = exact.iter().copied().fold(1e-12, f32::max) / f32::from(precision.max_scale());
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
        let stored = |x, bits| numbers.store(x, bits);
        Self {
            vectors,
            scales,
            unit,
            taps: taps
                .flat_map(|tap| stored(tap * unit, WordConvolution::TAP_BITS))
                .collect(),
            bias: bias
                .flat_map(|bias| stored(bias, WordConvolution::BIAS_BITS))
                .collect(),
        }
    }
}

/// Adds a network's sections, with scores `factor` times its own.
pub fn add(
    sections: &mut Sections,
    arithmetic: Arithmetic,
    network: &Network,
    variant: SizeVariant,
    factor: f32,
) {
    if arithmetic == Arithmetic::F32 && variant.precision != Precision::F32 {
        sections.add(&FloatArithmetic {});
    }
    let arithmetic = Arithmetic::of(variant.precision, arithmetic == Arithmetic::F32);
    let (shape, numbers) = (network.shape, Numbers::of(arithmetic, hcnn::FORMAT_VERSION));
    let kept = rows_to_keep(network, variant.rows);
    let hashes: Vec<u32> = kept
        .iter()
        .map(|&row| network.lexicon.entries[row].hash())
        .collect();
    let vocabulary = PackedVocabulary::new(&hashes);
    let rows: Vec<usize> = vocabulary
        .order
        .iter()
        .map(|&position| kept[position])
        .collect();
    let words = PackedWords::new(network, &rows, variant.precision, numbers);

    let scaled = |tensor, factor: f32| {
        network
            .tensor(tensor)
            .iter()
            .map(|x| x * factor)
            .collect::<Vec<_>>()
    };
    let [wide, w4, w5] = [Tensor::Wide, Tensor::W4, Tensor::W5].map(|tensor| {
        let is_small = network.tensor(tensor).len() < network.vectors().len() / 4;
        match variant.precision {
            // A base's layers would take most of a budget that leaves its words two bits.
            Precision::Int2 if is_small && shape.wide_filters > 0 || tensor == Tensor::Wide => {
                Precision::Int4
            }
            _ => variant.of_layer(is_small),
        }
    });
    if shape.wide_filters > 0 {
        // The fixed-point pass takes a word's whole levels for fractions.
        let one = match arithmetic {
            Arithmetic::F32 => 1.0,
            Arithmetic::Fixed => (1 << Numbers::FRACTION_BITS) as f32,
        };
        let weights = scaled(Tensor::Wide, words.unit * one);
        let bias = network.tensor(Tensor::WideBias);
        let columns = shape.word_window * shape.dimensions;
        let packed = PackedDense::with_numbers(numbers, &weights, columns, bias, wide);
        let layer = packed.view();
        let products = WideFilters::products_of(&layer).flatten();
        let products = &Vec::from_iter(products.flat_map(u32::to_ne_bytes));
        sections.add_aligned(&WideFilters { layer, products }, &layer);
    }
    sections.add(&vocabulary.view(network.lexicon.spelling));
    let pairwise =
        PackedDense::with_numbers(numbers, network.tensor(Tensor::W4), shape.width(), &[], w4);
    let output = PackedDense::with_numbers(
        numbers,
        &scaled(Tensor::W5, factor),
        shape.z_length(),
        &scaled(Tensor::B5, factor),
        w5,
    );
    let [w3, b3] = [Tensor::W3, Tensor::B3]
        .map(|t| number_bytes(numbers, network.tensor(t), Numbers::FRACTION_BITS));
    let packed = format::Network {
        words: WordConvolution {
            precision: variant.precision,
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
    sections.add_aligned(&packed, &packed.output);
}
