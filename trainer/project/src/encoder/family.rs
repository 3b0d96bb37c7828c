//! The encoders that share BERT's arithmetic: what each calls its parts, and how it counts places.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::files::{CONFIG, damaged, unsupported};

pub struct Family {
    model_types: &'static [&'static str],
    /// Comes before every tensor's name in a model that was saved with a task's head.
    pub prefix: &'static str,
    pub names: Names,
    has_token_types: bool,
    /// fairseq's models number their positions from just after the padding token.
    counts_from_padding: bool,
    /// Whether attention has a learnt bias for each distance between two tokens.
    pub has_distance_bias: bool,
}

/// Those of the settings in `config.json`, and then those of the tensors.
pub struct Names {
    width: &'static str,
    inner_width: &'static str,
    depth: &'static str,
    heads: &'static str,
    activation: &'static str,
    pub layers: &'static str,
    /// The query, key, value and output projections.
    pub attention: [&'static str; 4],
    pub attention_norm: &'static str,
    pub widen: &'static str,
    pub narrow: &'static str,
    pub output_norm: &'static str,
}

const BERT: Family = Family {
    model_types: &["bert"],
    prefix: "bert",
    names: Names {
        width: "hidden_size",
        inner_width: "intermediate_size",
        depth: "num_hidden_layers",
        heads: "num_attention_heads",
        activation: "hidden_act",
        layers: "encoder.layer",
        attention: [
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
            "attention.output.dense",
        ],
        attention_norm: "attention.output.LayerNorm",
        widen: "intermediate.dense",
        narrow: "output.dense",
        output_norm: "output.LayerNorm",
    },
    has_token_types: true,
    counts_from_padding: false,
    has_distance_bias: false,
};

const ROBERTA: Family = Family {
    model_types: &["roberta", "xlm-roberta"],
    prefix: "roberta",
    counts_from_padding: true,
    ..BERT
};

const MPNET: Family = Family {
    model_types: &["mpnet"],
    prefix: "mpnet",
    names: Names {
        attention: [
            "attention.attn.q",
            "attention.attn.k",
            "attention.attn.v",
            "attention.attn.o",
        ],
        attention_norm: "attention.LayerNorm",
        ..BERT.names
    },
    has_token_types: false,
    counts_from_padding: true,
    has_distance_bias: true,
};

const DISTILBERT: Family = Family {
    model_types: &["distilbert"],
    prefix: "distilbert",
    names: Names {
        width: "dim",
        inner_width: "hidden_dim",
        depth: "n_layers",
        heads: "n_heads",
        activation: "activation",
        layers: "transformer.layer",
        attention: [
            "attention.q_lin",
            "attention.k_lin",
            "attention.v_lin",
            "attention.out_lin",
        ],
        attention_norm: "sa_layer_norm",
        widen: "ffn.lin1",
        narrow: "ffn.lin2",
        output_norm: "output_layer_norm",
    },
    has_token_types: false,
    ..BERT
};

const FAMILIES: [&Family; 4] = [&BERT, &ROBERTA, &MPNET, &DISTILBERT];

/// The part of `config.json` that shapes the network.
pub struct Config {
    pub family: &'static Family,
    pub words: usize,
    pub width: usize,
    pub inner_width: usize,
    pub depth: usize,
    pub heads: usize,
    /// The rows of the table of positions, and the one that a text's first token takes.
    pub positions: usize,
    pub first_position: usize,
    pub token_types: Option<usize>,
    pub epsilon: f64,
}

impl Config {
    /// Refuses, by the setting's name, a network that we would compute wrongly.
    pub fn new(json: &Value) -> Result<Self> {
        let kind = json["model_type"].as_str().unwrap_or("unnamed");
        let Some(family) = FAMILIES.iter().find(|f| f.model_types.contains(&kind)) else {
            let known = FAMILIES
                .map(|family| family.model_types)
                .concat()
                .join(", ");
            bail!(unsupported(format!(
                "its model_type is {kind:?}, and not one of {known}"
            )));
        };
        let names = &family.names;
        for (setting, supported) in [
            (names.activation, Value::from("gelu")),
            ("position_embedding_type", "absolute".into()),
            ("is_decoder", false.into()),
        ] {
            let found = &json[setting];
            ensure!(
                found.is_null() || *found == supported,
                unsupported(format!("its {setting} is {found}, and not {supported}"))
            );
        }

        let number = |name: &str| {
            let number = json[name].as_u64().and_then(|n| u32::try_from(n).ok());
            let number = number.with_context(|| format!("it gives no {name}"));
            number.map(|n| n as usize).with_context(|| damaged(CONFIG))
        };
        let config = Self {
            family,
            words: number("vocab_size")?,
            width: number(names.width)?,
            inner_width: number(names.inner_width)?,
            depth: number(names.depth)?,
            heads: number(names.heads)?,
            positions: number("max_position_embeddings")?,
            first_position: match family.counts_from_padding {
                true => number("pad_token_id").unwrap_or(1) + 1,
                false => 0,
            },
            token_types: (family.has_token_types.then(|| number("type_vocab_size"))).transpose()?,
            epsilon: json["layer_norm_eps"].as_f64().unwrap_or(1e-12),
        };
        ensure!(config.first_position < config.positions, damaged(CONFIG));
        Ok(config)
    }

    /// The most tokens that the network has positions for.
    pub fn most_tokens(&self) -> usize {
        self.positions - self.first_position
    }
}
