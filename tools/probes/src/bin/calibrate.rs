//! `calibrate OUTPUT SHEETS [OTHER...]`: fits the calibrator's weights on the folders in SHEETS, and
//! prints how each sheet fares when it is left out. OTHER folders are only checked.
//!
//! A folder has `questions.csv` or `train.jsonl`, and `tune.jsonl`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use hcnn::format::Calibrator;
use hcnn_pipeline::content::{Content, Example};
use hcnn_pipeline::learn::{self, FitOptions};
use hcnn_pipeline::pack::calibrator::{TRAITS, traits};
use hcnn_pipeline::pack::{ANSWER_THRESHOLD, ExportOptions, export, offer_threshold};
use hcnn_pipeline::read::{self, Dataset, ReadOptions};
use hcnn_pipeline::words::{Word, words};
use hcnn_pipeline::{Progress, Silent, Size, blob, run};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// The L2 strength of a weight that holds for all sheets, and of one that follows a trait.
const L2_STRENGTHS: [f64; 2] = [0.3, 10.0];
/// What a tuning question with no answer counts for. The variants have more of them than a kiosk gets.
const UNANSWERABLE: f64 = 0.5;
/// What one on another subject counts for, as a reply to it looks worst.
const FAR: f64 = 2.0;
/// How many of a sheet's questions [`simulated`] starts from.
const SIMULATED: usize = 15;
const NEWTON_STEPS: usize = 10;

/// Evidence that can only speak for a guess. It is left out rather than given a negative weight,
/// which would fit these sheets but make a larger sheet least sure of its best matches.
const FOR: [&str; 4] = ["probability", "coverage", "score", "network_margin"];

/// How a sheet is built, so that the weights hold for more than the usual model.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Variant {
    Usual,
    /// With no base, as in a language that has none.
    Untaught,
    /// In a small budget.
    Tight,
    /// With one answer in four left out, whose questions must then be declined.
    Withheld,
    /// With only one answer in eight.
    Small,
}

/// One question, as the calibrator sees it.
struct Case {
    /// Each piece of evidence times each trait.
    values: Vec<f64>,
    has_answer: bool,
    /// What it counts for in the fit.
    count: f64,
    has_conflict: bool,
    /// Whether the best guess is right, and whether one of the best three is.
    is_right: [bool; 2],
    /// Its model's, for answering and for offering choices.
    thresholds: [f32; 2],
}

fn open(path: &Path) -> Result<Dataset> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(read::read_bytes(
        &path.to_string_lossy(),
        &bytes,
        &ReadOptions::default(),
    )?)
}

/// Questions that the tuning files have too few of, made from the sheet's own.
///
/// Some are cut to their key words, or to one. In others a key word is replaced, by another row's or
/// by one of the `asked` that the sheet lacks: an embedding hardly notices, yet the answer is seldom
/// still right. The rest are random letters.
fn simulated(content: &Content, asked: &[Example]) -> Vec<Example> {
    let (common, mut random) = (content.common_words(), fastrand::Rng::with_seed(1));
    let is_key = |word: &String| word.len() > 3 && !common.contains(&Word::from_iter(word.chars()));
    let known = BTreeSet::from_iter(content.texts().into_iter().flat_map(words));
    let keys = |texts: &[Example]| {
        Vec::from_iter(texts.iter().flat_map(|own| words(&own.text)).filter(is_key))
    };
    let mut others = [keys(&content.questions), keys(asked)];
    others[1].retain(|word| !known.contains(word));

    let mut made = Vec::new();
    for question in content
        .questions
        .iter()
        .filter(|own| own.text.contains(' '))
        .take(SIMULATED)
    {
        let all = words(&question.text);
        let own = Vec::from_iter(all.iter().filter(|word| is_key(word)).cloned());
        let Some(last) = own.last() else { continue };
        made.extend(
            [own.join(" "), last.clone()].map(|text| Example::question(question.answer, text)),
        );
        let other = random
            .choice(&others[made.len() % 2])
            .filter(|word| !all.contains(word));
        made.extend(other.map(|word| Example::question(None, all.join(" ").replace(last, word))));
    }
    let letters = |length| {
        Example::question(
            None,
            String::from_iter((0..length).map(|_| random.lowercase())),
        )
    };
    made.extend((3..9).map(letters));
    made
}

fn cases(folder: &Path, variant: Variant) -> Result<Vec<Case>> {
    let sheet = ["questions.csv", "train.jsonl"].map(|name| folder.join(name));
    let (mut data, mut tune) = (
        open(&sheet[usize::from(!sheet[0].exists())])?,
        open(&folder.join("tune.jsonl"))?,
    );
    if variant == Variant::Withheld {
        data.questions
            .retain(|own| own.answer.is_none_or(|answer| answer % 4 > 0));
    }
    if variant == Variant::Small {
        data.questions
            .retain(|own| own.answer.is_none_or(|answer| answer % 8 == 0));
        let is_kept = |answer: usize| {
            (data.answers.iter().step_by(8)).any(|own| own.label == tune.answers[answer].label)
        };
        tune.questions
            .retain(|own| own.answer.is_some_and(is_kept) || own.place.line % 12 == 0);
    }
    let content = Content::new(None, &data, None, &Silent)?;
    let position = |answer: usize| {
        content
            .answers
            .iter()
            .position(|own| own.label == tune.answers[answer].label)
    };
    let mut asked = Vec::from_iter(
        tune.questions
            .iter()
            .map(|own| Example::question(own.answer.and_then(position), &own.text)),
    );
    let typed = asked.len();
    if variant != Variant::Usual {
        asked.extend(simulated(&content, &asked));
    }

    let far = tune
        .questions
        .iter()
        .filter(|own| own.kind.as_deref() == Some("far"));
    let far = BTreeSet::from_iter(far.map(|own| &own.text));

    let (mut fitting, mut packing) = (FitOptions::default(), ExportOptions::default());
    fitting.base = (variant == Variant::Untaught).then(|| "none".into());
    let texts: usize = content.texts().iter().map(|own| own.len()).sum();
    packing.max_size = (variant == Variant::Tight)
        .then_some(Size(texts + 200 * content.answers.len() + (8 << 10)));
    let checkpoint = learn::fit(content, &fitting, None, None, &Silent)?;
    let blob = export(&checkpoint, &packing, &Silent)?.blob;
    let traits = traits(
        &checkpoint,
        blob::section::<hcnn::format::Network<'_>>(&blob).is_some(),
    );
    let cases = run::each(
        &blob,
        &asked,
        &Progress::new(&Silent, "", asked.len()),
        |own, engine| {
            let ranking = engine.rank();
            let (evidence, has_conflict) = ranking.evidence().unwrap_or(([0.0; _], true));
            let place = ranking
                .top_k()
                .position(|leader| Some(leader) == own.answer);
            Case {
                values: evidence
                    .iter()
                    .flat_map(|x| traits.map(|own| f64::from(x * own)))
                    .collect(),
                has_answer: own.answer.is_some(),
                count: match own.answer {
                    Some(_) => 1.0,
                    None if far.contains(&own.text) => FAR,
                    None if asked[typed..].contains(own) => 1.0,
                    None => UNANSWERABLE,
                },
                has_conflict,
                thresholds: [ANSWER_THRESHOLD, offer_threshold(checkpoint.outputs())],
                is_right: [1, hcnn::MAX_CHOICES]
                    .map(|among| place.is_some_and(|place| place < among)),
            }
        },
    );
    Ok(cases?)
}

fn chance(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// Logistic regression by Newton's method: for answering at 0, and for offering choices at 1.
fn fit<'c>(cases: impl Iterator<Item = &'c Case>, decision: usize) -> Result<DVector<f64>> {
    let cases = Vec::from_iter(
        cases.filter(|own| own.values[0] > 0.0 && (decision == 1 || !own.has_conflict)),
    );
    let count = Calibrator::EVIDENCE.len() * TRAITS.len();
    let inputs = DMatrix::from_iterator(
        count,
        cases.len(),
        cases.iter().flat_map(|own| own.values.clone()),
    );
    let wanted = DVector::from_iterator(
        cases.len(),
        cases.iter().map(|own| f64::from(own.is_right[decision])),
    );
    let counts = DVector::from_iterator(cases.len(), cases.iter().map(|own| own.count));
    let mut l2_strengths = DVector::from_fn(count, |i, _| {
        L2_STRENGTHS[usize::from(i % TRAITS.len() > 0)]
    });
    let mut weights = DVector::<f64>::zeros(count);
    for step in 0..NEWTON_STEPS {
        for (row, name) in Calibrator::EVIDENCE.iter().enumerate() {
            // The new word may be a synonym, which is worth a choice though not an answer.
            let is_ignored = decision == 1 && *name == "swapped_word";
            if is_ignored || step > 2 && FOR.contains(name) && weights[row * TRAITS.len()] < 0.0 {
                l2_strengths
                    .rows_mut(row * TRAITS.len(), TRAITS.len())
                    .fill(1e6);
            }
        }
        let (chances, mut scaled) = (inputs.tr_mul(&weights).map(chance), inputs.transpose());
        let slopes = chances.map(|p| p * (1.0 - p)).component_mul(&counts);
        (scaled.column_iter_mut()).for_each(|mut own| own.component_mul_assign(&slopes));
        let hessian = &inputs * scaled + DMatrix::from_diagonal(&l2_strengths);
        let gradient = &inputs * (chances - &wanted).component_mul(&counts)
            + l2_strengths.component_mul(&weights);
        weights -= hessian
            .cholesky()
            .context("the fit is singular")?
            .solve(&gradient);
    }
    Ok(weights)
}

fn fit_both<'c>(cases: impl Iterator<Item = &'c Case> + Clone) -> Result<[DVector<f64>; 2]> {
    Ok([fit(cases.clone(), 0)?, fit(cases, 1)?])
}

/// A row of the table, in percent.
fn figures(folder: &Path, cases: &[Case], weights: &[DVector<f64>; 2]) -> String {
    let passes = |case: &Case, decision: usize| {
        let logit = weights[decision].dot(&DVector::from_column_slice(&case.values));
        case.values[0] > 0.0 && chance(logit) >= case.thresholds[decision].into()
    };
    let is_answered = |case: &Case| !case.has_conflict && passes(case, 0);
    let share = |has_answer: bool, counts: &dyn Fn(&Case) -> bool| {
        let all = Vec::from_iter(cases.iter().filter(|own| own.has_answer == has_answer));
        100.0 * all.iter().filter(|own| counts(own)).count() as f64 / all.len() as f64
    };
    format!(
        "| {} | {:.1} | {:.1} | {:.1} | {:.1} |",
        folder.file_name().unwrap_or_default().display(),
        share(true, &|own| is_answered(own) && own.is_right[0]),
        share(true, &|own| if is_answered(own) {
            own.is_right[0]
        } else {
            passes(own, 1) && own.is_right[1]
        }),
        share(true, &|own| is_answered(own) && !own.is_right[0]),
        share(false, &is_answered),
    )
}

fn main() -> Result<()> {
    let [_, output, sheets, others @ ..] = &Vec::from_iter(std::env::args().map(PathBuf::from))[..]
    else {
        bail!("usage: calibrate OUTPUT SHEETS [OTHER...]");
    };
    let mut folders = fs::read_dir(sheets)?
        .map(|own| Ok(own?.path()))
        .collect::<Result<Vec<_>>>()?;
    folders.sort();
    let variants = [
        Variant::Usual,
        Variant::Untaught,
        Variant::Tight,
        Variant::Withheld,
        Variant::Small,
    ];
    let of_sheet = |folder: &PathBuf| {
        variants
            .iter()
            .map(|&variant| cases(folder, variant))
            .collect()
    };
    let all: Vec<Vec<Vec<Case>>> = folders.par_iter().map(of_sheet).collect::<Result<_>>()?;

    let weights = fit_both(all.iter().flatten().flatten())?;
    let mut listing = format!("decision evidence {}\n", TRAITS.join(" "));
    for (decision, weights) in ["answer", "offer"].into_iter().zip(&weights) {
        for (name, row) in Calibrator::EVIDENCE
            .iter()
            .zip(weights.as_slice().chunks(TRAITS.len()))
        {
            let cells = Vec::from_iter(row.iter().map(|weight| format!("{weight:.2}")));
            writeln!(listing, "{decision} {name} {}", cells.join(" "))?;
        }
    }
    fs::write(output, listing)?;

    println!("| Sheet | Right | Served | Wrong | Answered with no answer |\n|---|---|---|---|---|");
    let left_out = (0..folders.len()).into_par_iter().map(|place| {
        let rest = all[..place].iter().chain(&all[place + 1..]);
        Ok(figures(
            &folders[place],
            &all[place][0],
            &fit_both(rest.flatten().flatten())?,
        ))
    });
    let checked = others
        .par_iter()
        .map(|folder| Ok(figures(folder, &cases(folder, Variant::Usual)?, &weights)));
    println!(
        "{}",
        left_out
            .chain(checked)
            .collect::<Result<Vec<_>>>()?
            .join("\n")
    );
    Ok(())
}
