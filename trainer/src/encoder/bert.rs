//! The BERT encoder with a pooled output, for batches of texts of one length.

use anyhow::{Result, ensure};
use candle_core::{CpuStorage, D, InplaceOp2, Layout, Module, Tensor};
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};
use serde::Deserialize;

/// The matrix library sums small products in another order, which would make a text's vector
/// depend on the size of its batch. Smaller batches are filled up with repeats.
const FEWEST_ROWS: usize = 65;

/// The part of `config.json` that shapes the network.
#[derive(Deserialize)]
pub struct Config {
    vocab_size: usize,
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    pub max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f64,
}

/// How the tokens' vectors become the text's.
#[derive(Clone, Copy)]
pub enum Pooling {
    Mean,
    FirstToken,
}

pub struct Bert {
    words: Embedding,
    /// Each position's vector plus that of the first token type.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
    pooling: Pooling,
}

impl Bert {
    pub fn load(weights: &VarBuilder, config: &Config, pooling: Pooling) -> Result<Self> {
        let (width, heads) = (config.hidden_size, config.num_attention_heads);
        ensure!(
            width > 0 && width.checked_rem(heads) == Some(0),
            "{heads} attention heads do not divide {width} dimensions"
        );
        let inputs = weights.pp("embeddings");
        let table = |rows, name| embedding(rows, width, inputs.pp(name));
        let positions = table(config.max_position_embeddings, "position_embeddings")?;
        let token_types = table(config.type_vocab_size, "token_type_embeddings")?;
        let first_type = token_types.embeddings().get(0)?;
        Ok(Self {
            words: table(config.vocab_size, "word_embeddings")?,
            positions: positions.embeddings().broadcast_add(&first_type)?,
            norm: layer_norm(width, config.layer_norm_eps, inputs.pp("LayerNorm"))?,
            layers: (0..config.num_hidden_layers)
                .map(|index| Layer::load(&weights.pp("encoder.layer").pp(index), config))
                .collect::<Result<_>>()?,
            pooling,
        })
    }

    pub fn dimensions(&self) -> usize {
        self.words.hidden_size()
    }

    /// A unit-length vector for each text. All must have the same number of tokens.
    pub fn embed(&self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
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
        for layer in &self.layers {
            states = layer.forward(&states)?;
        }
        let states = states.narrow(0, 0, texts.len())?;
        let pooled = match self.pooling {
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
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let square = |name| linear(width, width, weights.pp(name));
        let norm = |name| layer_norm(width, config.layer_norm_eps, weights.pp(name));
        Ok(Self {
            heads: config.num_attention_heads,
            query: square("attention.self.query")?,
            key: square("attention.self.key")?,
            value: square("attention.self.value")?,
            attention_output: square("attention.output.dense")?,
            attention_norm: norm("attention.output.LayerNorm")?,
            widen: candle_nn::linear_no_bias(width, inner, weights.pp("intermediate.dense"))?,
            widen_bias: weights.get(inner, "intermediate.dense.bias")?,
            narrow: linear(inner, width, weights.pp("output.dense"))?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, states: &Tensor) -> candle_core::Result<Tensor> {
        let (count, length, width) = states.dims3()?;
        let head_width = width / self.heads;
        let by_head = |projection: &Linear| {
            let projected = projection.forward(states)?;
            let split = projected.reshape((count, length, self.heads, head_width))?;
            split.transpose(1, 2)?.contiguous()
        };
        let scores = by_head(&self.query)?.matmul(&by_head(&self.key)?.t()?)?;
        let attention = candle_nn::ops::softmax_last_dim(&(scores / (head_width as f64).sqrt())?)?;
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
    fn gelu_agrees_with_candles() {
        let inputs: Vec<f32> = (-3000..3000).map(|step| step as f32 / 100.0).collect();
        let exact = Tensor::new(inputs.as_slice(), &candle_core::Device::Cpu).unwrap();
        let exact = exact.gelu_erf().unwrap().to_vec1::<f32>().unwrap();
        for (x, exact) in inputs.into_iter().zip(exact) {
            assert!((gelu(x) - exact).abs() < 1e-5, "{x}");
        }
    }
}
