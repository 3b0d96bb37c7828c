//! The encoder of every family, with a pooled output, for batches of texts of one length.
//!
//! candle-transformers 0.11 has no MPNet, the family of all-mpnet-base-v2, so it would replace only part
//! of this, and add 83,000 lines of other models to the build.

use anyhow::{Result, ensure};
use candle_core::{CpuStorage, D, InplaceOp2, Layout, Module, Tensor};
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};

use super::family::Config;

/// The matrix library sums small products in another order, which would make a text's vector
/// depend on the size of its batch. Smaller batches are filled up with repeats.
const FEWEST_ROWS: usize = 65;

/// MPNet's number of ranges of distance, half of them for each direction.
const BUCKETS: usize = 32;

/// How the tokens' vectors become the text's. The numbers go into a model's fingerprint.
#[derive(Clone, Copy, PartialEq)]
pub enum Pooling {
    Mean = 0,
    FirstToken = 1,
    Max = 2,
}

pub struct Bert {
    words: Embedding,
    /// Each position's vector plus that of the first token type, if there are types.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
    /// For each head, what a bucket of distances adds to an attention score.
    distance_bias: Option<Tensor>,
}

impl Bert {
    pub fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let (width, heads, family) = (config.width, config.heads, config.family);
        ensure!(
            width > 0 && width.checked_rem(heads) == Some(0),
            "{heads} attention heads do not divide {width} dimensions"
        );
        let prefixed = weights.pp(family.prefix);
        let is_prefixed = prefixed.contains_tensor("embeddings.word_embeddings.weight");
        let weights = if is_prefixed { &prefixed } else { weights };

        let inputs = weights.pp("embeddings");
        let table = |rows, name| embedding(rows, width, inputs.pp(name));
        let positions = table(config.positions, "position_embeddings")?;
        let mut positions =
            (positions.embeddings()).narrow(0, config.first_position, config.most_tokens())?;
        if let Some(types) = config.token_types {
            let first_type = table(types, "token_type_embeddings")?.embeddings().get(0)?;
            positions = positions.broadcast_add(&first_type)?;
        }
        let distance_bias = || {
            let table = embedding(
                BUCKETS,
                heads,
                weights.pp("encoder.relative_attention_bias"),
            )?;
            table.embeddings().t()?.contiguous()
        };
        Ok(Self {
            words: table(config.words, "word_embeddings")?,
            positions,
            norm: layer_norm(width, config.epsilon, inputs.pp("LayerNorm"))?,
            layers: (0..config.depth)
                .map(|index| Layer::load(&weights.pp(family.names.layers).pp(index), config))
                .collect::<Result<_>>()?,
            distance_bias: family.has_distance_bias.then(distance_bias).transpose()?,
        })
    }

    pub fn dimensions(&self) -> usize {
        self.words.hidden_size()
    }

    /// A unit-length vector for each text, pooled over all but its first `unpooled` tokens. All must
    /// have the same number of tokens.
    pub fn embed(
        &self,
        texts: &[&[u32]],
        pooling: Pooling,
        unpooled: usize,
    ) -> Result<Vec<Vec<f32>>> {
        let length = texts.first().map_or(0, |ids| ids.len());
        ensure!(length > 0, "the teacher's tokeniser gave no tokens");
        let count = texts.len().max(FEWEST_ROWS.div_ceil(length));
        let ids = texts
            .iter()
            .cycle()
            .take(count)
            .flat_map(|ids| ids.to_vec());
        let ids = Tensor::from_iter(ids, self.positions.device())?.reshape((count, length))?;

        let positions = self.positions.narrow(0, 0, length)?;
        let inputs = self.words.forward(&ids)?.broadcast_add(&positions)?;
        let mut states = self.norm.forward(&inputs)?;
        let bias = self.distance_bias.as_ref();
        let bias = bias.map(|table| score_bias(table, length)).transpose()?;
        for layer in &self.layers {
            states = layer.forward(&states, bias.as_ref())?;
        }
        let first = unpooled.min(length - 1);
        let states = states.narrow(0, 0, texts.len())?;
        let states = states.narrow(1, first, length - first)?;
        let pooled = match pooling {
            Pooling::Max => states.max(1)?,
            Pooling::Mean => states.mean(1)?,
            Pooling::FirstToken => states.get_on_dim(1, 0)?,
        };
        let lengths = pooled.sqr()?.sum_keepdim(D::Minus1)?.sqrt()?;
        let vectors = pooled.broadcast_div(&lengths)?.to_vec2::<f32>()?;
        ensure!(
            vectors.iter().flatten().all(|value| value.is_finite()),
            "the teacher's output is not finite, so its weights are damaged"
        );
        Ok(vectors)
    }
}

/// For each head, what is added to the score of each query's place and key's place.
fn score_bias(table: &Tensor, length: usize) -> candle_core::Result<Tensor> {
    let buckets = (0..length).flat_map(|query| (0..length).map(move |key| bucket(query, key)));
    let buckets = Tensor::from_iter(buckets, table.device())?;
    table
        .index_select(&buckets, 1)?
        .reshape(((), length, length))
}

/// A bucket for each distance below 8, and then two for each doubling.
fn bucket(query: usize, key: usize) -> u32 {
    let half = BUCKETS as u32 / 2;
    let range = match query.abs_diff(key) {
        near @ ..8 => near as u32,
        far => (8 + (far * far / 64).ilog2()).min(half - 1),
    };
    range + if key > query { half } else { 0 }
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    /// Without its bias, which [`BiasedGelu`] adds.
    widen: Linear,
    widen_bias: Tensor,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let (width, inner, names) = (config.width, config.inner_width, &config.family.names);
        let [query, key, value, output] =
            (names.attention).map(|name| linear(width, width, weights.pp(name)));
        // This also finds the older names, gamma and beta.
        let norm = |name| layer_norm(width, config.epsilon, weights.pp(name));
        Ok(Self {
            heads: config.heads,
            query: query?,
            key: key?,
            value: value?,
            attention_output: output?,
            attention_norm: norm(names.attention_norm)?,
            widen: candle_nn::linear_no_bias(width, inner, weights.pp(names.widen))?,
            widen_bias: weights.pp(names.widen).get(inner, "bias")?,
            narrow: linear(inner, width, weights.pp(names.narrow))?,
            output_norm: norm(names.output_norm)?,
        })
    }

    fn forward(&self, states: &Tensor, bias: Option<&Tensor>) -> candle_core::Result<Tensor> {
        let (count, length, width) = states.dims3()?;
        let head_width = width / self.heads;
        let by_head = |projection: &Linear| {
            let projected = projection.forward(states)?;
            let split = projected.reshape((count, length, self.heads, head_width))?;
            split.transpose(1, 2)?.contiguous()
        };
        let scores = by_head(&self.query)?.matmul(&by_head(&self.key)?.t()?)?;
        let mut scores = (scores / (head_width as f64).sqrt())?;
        if let Some(bias) = bias {
            scores = scores.broadcast_add(bias)?;
        }
        let attention = candle_nn::ops::softmax_last_dim(&scores)?;
        let mixed = attention.matmul(&by_head(&self.value)?)?.transpose(1, 2)?;
        let mixed = self
            .attention_output
            .forward(&mixed.reshape(states.shape())?)?;
        let states = self.attention_norm.forward(&(mixed + states)?)?;

        let inner = self.widen.forward(&states)?;
        inner.inplace_op2(&self.widen_bias, &BiasedGelu)?;
        self.output_norm
            .forward(&(self.narrow.forward(&inner)? + states)?)
    }
}

/// Adds a bias to each row and applies GELU. candle's own calls a scalar `erf` for each number.
struct BiasedGelu;

impl InplaceOp2 for BiasedGelu {
    fn name(&self) -> &'static str {
        "biased-gelu"
    }

    fn cpu_fwd(
        &self,
        rows: &mut CpuStorage,
        _: &Layout,
        bias: &CpuStorage,
        _: &Layout,
    ) -> candle_core::Result<()> {
        let (CpuStorage::F32(rows), CpuStorage::F32(bias)) = (rows, bias) else {
            candle_core::bail!("the teacher runs in f32");
        };
        for row in rows.chunks_exact_mut(bias.len().max(1)) {
            for (value, bias) in row.iter_mut().zip(bias) {
                *value = gelu(*value + bias);
            }
        }
        Ok(())
    }
}

/// x·Φ(x), with erf from Abramowitz and Stegun 7.1.28, which has no branch and so vectorises.
fn gelu(x: f32) -> f32 {
    const COEFFICIENTS: [f32; 7] = [
        4.30638e-5,
        2.765672e-4,
        1.520143e-4,
        9.270527e-3,
        4.228201e-2,
        7.052308e-2,
        1.0,
    ];
    // The cap keeps the 16th power from reaching slow denormal numbers.
    let t = (x.abs() * std::f32::consts::FRAC_1_SQRT_2).min(5.0);
    let polynomial = COEFFICIENTS.iter().fold(0.0, |sum, c| sum * t + c);
    let erfc = (0..4).fold(1.0 / polynomial, |power, _| power * power);
    0.5 * (x + x.abs() * (1.0 - erfc))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_begin_where_mpnets_do() {
        let starts = (1..600).filter(|&query| bucket(query, 0) != bucket(query - 1, 0));
        let expected = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91];
        assert_eq!(starts.collect::<Vec<_>>(), expected);
        assert_eq!([bucket(0, 0), bucket(0, 1), bucket(0, 599)], [0, 17, 31]);
    }

    #[test]
    fn gelu_agrees_with_candles() {
        let inputs: Vec<f32> = (-3000..3000).map(|step| step as f32 / 100.0).collect();
        let exact = Tensor::new(inputs.as_slice(), &candle_core::Device::Cpu).unwrap();
        let exact = exact.gelu_erf().unwrap().to_vec1::<f32>().unwrap();
        for (x, exact) in inputs.into_iter().zip(exact) {
            assert!((gelu(x) - exact).abs() < 1e-5, "{x}");
        }
    }
}
