//! `trees SET_DIR SEED [PARSES]`: the test P@1 of the paper's recursive network, among the questions
//! whose passage is retrieved. PARSES is what `python/parse_trees.py` prints; without it the trees
//! are core's.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::learn::parses::{Parses, p_at_1_found};
use hcnn_pipeline::learn::{FitOptions, Recipe};
use hcnn_pipeline::read::{self, ReadOptions, Source};
use serde::Deserialize;

#[derive(Deserialize)]
struct Parse {
    text: String,
    words: Vec<[usize; 3]>,
}

fn main() -> Result<()> {
    let [_, folder, seed, files @ ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: trees SET_DIR SEED [PARSES]");
    };
    let mut parses = Parses::new();
    for file in files {
        let lines = fs::read(file).with_context(|| format!("cannot read {file}"))?;
        for parse in serde_json::Deserializer::from_slice(&lines).into_iter() {
            let Parse { text, words } = parse.with_context(|| file.clone())?;
            parses.insert(text, words);
        }
    }
    let source = |name: &str| -> Result<_> {
        Ok(Source::new(
            name,
            fs::File::open(Path::new(folder).join(name))?,
        )?)
    };
    let reading = ReadOptions::default();
    let manual = read::passages::read(&source("passages.jsonl")?, &reading)?;
    let train = read::read([Ok(source("train.jsonl")?)], &reading)?;
    let test = read::read([Ok(source("test.jsonl")?)], &reading)?;
    let content = Content::new(Some(&manual.passages), &train, Some(&test), &Silent)?;
    let (texts, titles) = (
        content.answers.iter().map(|own| own.shown()),
        &content.titles,
    );
    let questions = content
        .questions
        .iter()
        .chain(&content.dev)
        .map(|own| &*own.text);
    let texts = texts
        .chain(questions)
        .chain(titles.iter().map(String::as_str));
    let unparsed = texts.filter(|text| !text.is_empty() && !parses.contains_key(*text));
    eprintln!("{} texts have no parse", unparsed.count());

    let mut options = FitOptions::default();
    (options.recipe, options.seed) = (Some(Recipe::Paper), Some(seed.parse()?));
    println!("{}", p_at_1_found(content, &options, &parses)?);
    Ok(())
}
