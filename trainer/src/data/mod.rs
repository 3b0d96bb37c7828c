//! Reads questions and answers from the files that people keep.

mod dataset;
mod options;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub use dataset::{Answer, Dataset, Place, Question, Split};
pub use options::{InputFormat, ReadOptions};

/// Reads `paths` into one data set.
pub fn read(paths: &[PathBuf], _options: &ReadOptions) -> Result<Dataset> {
    #[derive(serde::Deserialize)]
    struct Row {
        id: Option<String>,
        question: String,
        answer: Option<String>,
    }
    let mut data = Dataset::default();
    for path in paths {
        let file = path.display().to_string();
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {file}"))?;
        let rows: Vec<(usize, Result<Row>)> = if file.ends_with(".csv") {
            let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
            (2..).zip(rows.map(|row| Ok(row?))).collect()
        } else {
            (1..)
                .zip(text.lines().map(|line| Ok(serde_json::from_str(line)?)))
                .collect()
        };
        for (line, row) in rows {
            let place = Place {
                file: file.clone(),
                line,
            };
            let row = row.with_context(|| place.to_string())?;
            let (label, text) = match row.id {
                Some(id) => (Some(id), row.answer),
                None => (row.answer, None),
            };
            let answer = label.map(|label| {
                let known = data.answers.iter().position(|answer| answer.label == label);
                known.unwrap_or_else(|| {
                    data.answers.push(Answer { label, text });
                    data.answers.len() - 1
                })
            });
            data.questions.push(Question {
                text: row.question,
                answer,
                split: None,
                place,
            });
        }
    }
    Ok(data)
}
