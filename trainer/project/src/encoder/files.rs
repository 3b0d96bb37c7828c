//! The files that sentence-transformers saves for a model, in memory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

pub const MODULES: &str = "modules.json";
pub const POOLING: &str = "1_Pooling/config.json";
pub const PROMPTS: &str = "config_sentence_transformers.json";
pub const INPUT: &str = "sentence_bert_config.json";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const CARD: &str = "README.md";

/// The small files that say how to use the network. A model may lack any of them.
pub const SETTINGS: [&str; 6] = [MODULES, POOLING, PROMPTS, INPUT, TOKENIZER_CONFIG, CARD];

/// The advice that ends every complaint about a model's kind.
pub const TRY_INSTEAD: &str = "try sentence-transformers/all-MiniLM-L6-v2 for English, or \
                               sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Each file's bytes, by its path within the model's folder.
#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<&'static str, Vec<u8>>);

impl Files {
    pub fn read(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "it is a file; give the model's folder");
        let mut files = Self::default();
        for file in [CONFIG, TOKENIZER, WEIGHTS].into_iter().chain(SETTINGS) {
            match fs::read(folder.join(file)) {
                Ok(bytes) => drop(files.0.insert(file, bytes)),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error).context(format!("cannot read {file}")),
            }
        }
        Ok(files)
    }

    /// Fills a folder that nothing else is reading yet.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.0.iter().try_for_each(|(file, bytes)| {
            let path = folder.join(file);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut output = File::create(path)?;
            output.write_all(bytes)?;
            output.sync_all()
        })
    }

    pub fn required(&self, file: &str) -> Result<&[u8]> {
        self.0.get(file).map(Vec::as_slice).with_context(|| {
            format!("cannot read {file}; a teacher needs {CONFIG}, {TOKENIZER} and {WEIGHTS}")
        })
    }

    /// Null if the model has no such file.
    pub fn json(&self, file: &str) -> Result<Value> {
        let parse = |bytes: &Vec<u8>| serde_json::from_slice(bytes).with_context(|| damaged(file));
        self.0.get(file).map_or(Ok(Value::Null), parse)
    }
}

pub fn damaged(file: &str) -> String {
    format!("{file} is damaged or belongs to another model; download it again")
}

pub fn unsupported(reason: String) -> String {
    format!("unsupported architecture: {reason}; {TRY_INSTEAD}")
}
