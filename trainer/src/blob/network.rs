//! Turns a trained network into its two sections.

use hcnn::format::{self, Precision, SentenceConvolution, Sentences, WordConvolution};

use super::quantise::{PackedDense, best_scale, code};
use super::{Sections, float_bytes, vocabulary};
use crate::network::linear::dot;
use crate::network::{Architecture, Network, Tensor};

/// How much of a network a blob keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The word vectors' precision.
    pub precision: Precision,
    /// The most rows; those that matter least go.
    pub rows: usize,
}

impl Cut {
    /// The most rows that fit in `bytes`, if any do. `empty` is [`Self::size`] with no rows.
    pub fn within(
        network: &Network,
        precision: Precision,
        bytes: usize,
        empty: usize,
    ) -> Option<Self> {
        let row_bytes = network.shape.dimensions.div_ceil(8) * precision.bits()
            + usize::from(precision != Precision::F32);
        // Each array's length prefix can grow by three bytes as rows are added.
        let spare = bytes.checked_sub(empty + 18)?;
        let rows = (spare as f64 / (row_bytes as f64 + vocabulary::BYTES_PER_ROW)) as usize;
        let rows = rows.min(network.lexicon.entries.len());
        (rows > 0).then_some(Self { precision, rows })
    }

    /// The bytes that the two sections take.
    pub fn size(self, network: &Network) -> usize {
        let mut sections = Sections::default();
        add(&mut sections, network, self, 1.0);
        sections.0.len()
    }

    /// A layer that is small beside the word vectors keeps eight bits, which cost little there.
    fn precision_of(self, network: &Network, tensor: Tensor) -> Precision {
        let is_small = network.tensor(tensor).len() < network.vectors.len() / 4;
        if is_small && self.precision != Precision::F32 {
            Precision::Int8
        } else {
            self.precision
        }
    }
}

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
        let fixed = |x: f32, bits: u32| ((x * (1 << bits) as f32).round() as i32).to_le_bytes();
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

/// Adds the vocabulary and network sections, with scores `factor` times the network's.
pub fn add(sections: &mut Sections, network: &Network, cut: Cut, factor: f32) {
    let shape = network.shape;
    let kept = rows_to_keep(network, cut.rows);
    let hashes: Vec<u32> = kept
        .iter()
        .map(|&row| network.lexicon.entries[row].hash())
        .collect();
    let order = vocabulary::add(sections, &hashes, network.lexicon.pieces);
    let rows: Vec<usize> = order.into_iter().map(|position| kept[position]).collect();
    let words = PackedWords::new(network, &rows, cut.precision);

    let scaled = |tensor| {
        network
            .tensor(tensor)
            .iter()
            .map(|x| x * factor)
            .collect::<Vec<_>>()
    };
    let [w4, w5] = [Tensor::W4, Tensor::W5].map(|tensor| cut.precision_of(network, tensor));
    let pairwise = PackedDense::new(network.tensor(Tensor::W4), shape.width(), &[], w4);
    let output = PackedDense::new(
        &scaled(Tensor::W5),
        shape.z_length(),
        &scaled(Tensor::B5),
        w5,
    );
    let [w3, b3] = [Tensor::W3, Tensor::B3].map(|t| float_bytes(network.tensor(t).iter().copied()));
    sections.add(&format::Network {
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
    });
}
