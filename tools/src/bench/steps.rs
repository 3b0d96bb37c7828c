//! Runs and times the trainer. A step that has finished is not run again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::Bench;
use crate::cmd;
use crate::line_mode::Answer;
use crate::process::{output, output_dir};

/// What a step took.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub cpu_seconds: f64,
    pub peak_mib: f64,
}

impl Usage {
    /// This step and then another.
    pub(super) fn then(self, next: Self) -> Self {
        Self {
            cpu_seconds: self.cpu_seconds + next.cpu_seconds,
            peak_mib: self.peak_mib.max(next.peak_mib),
        }
    }
}

/// A file that a step wrote.
pub(super) struct Made {
    pub path: PathBuf,
    pub usage: Usage,
}

impl Made {
    pub(super) fn kib(&self) -> Result<f64> {
        Ok(fs::metadata(&self.path)?.len() as f64 / 1024.0)
    }
}

/// An exported model. Its usage is that of `fit` and `export` together.
pub(super) struct Scored {
    pub model: Made,
    figures: Value,
}

impl Scored {
    /// A number of `eval --json`, such as `/out_of_scope/auroc`.
    pub(super) fn figure(&self, pointer: &str) -> Result<f64> {
        let figure = self.figures.pointer(pointer).and_then(Value::as_f64);
        figure.with_context(|| format!("eval gives no {pointer} for {}", self.model.path.display()))
    }
}

/// A folder for one set's files.
pub(super) fn folder(set: &str, name: &str) -> Result<PathBuf> {
    output_dir(&format!("bench/{set}/{}", file_name(name)))
}

fn file_name(options: &str) -> String {
    options.trim().replace("--", "").replace([' ', '/'], "_")
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

impl Bench {
    /// Runs `command`, which writes `path`. What it prints goes to [`printed`].
    pub(super) fn step(&self, command: &Command, path: PathBuf) -> Result<Made> {
        self.step_on(command, None, path)
    }

    /// [`Self::step`] with a file as its standard `input`.
    pub(super) fn step_on(
        &self,
        command: &Command,
        input: Option<&Path>,
        path: PathBuf,
    ) -> Result<Made> {
        let (record, unfinished) = (beside(&path, "time"), beside(&path, "running"));
        if !record.exists() {
            eprintln!("making {}", path.display());
            let (program, arguments) = (command.get_program(), command.get_args());
            let mut timed = cmd!("time -f '%U %S %M' -o {unfinished} {program} {arguments...}");
            let variables = command.get_envs();
            timed.envs(variables.filter_map(|(name, value)| Some((name, value?))));
            timed.env("RAYON_NUM_THREADS", self.threads.to_string());
            if let Some(input) = input {
                timed.stdin(File::open(input)?);
            }
            output(timed.stdout(File::create(beside(&path, "out"))?))?;
            fs::rename(unfinished, &record)?;
        }
        let record = fs::read_to_string(record)?;
        let numbers = record.split_whitespace().map(str::parse);
        let [user, system, kib] = numbers.collect::<Result<Vec<f64>, _>>()?[..] else {
            bail!("GNU time printed {record:?}");
        };
        let usage = Usage {
            cpu_seconds: user + system,
            peak_mib: kib / 1024.0,
        };
        Ok(Made { path, usage })
    }

    pub(super) fn trainer(&self, verb: &str) -> Command {
        let mut command = Command::new(self.trainer.as_ref().expect("`run` builds it"));
        command.arg(verb);
        command
    }

    /// Fits to a set's training questions and its passages, if it has any.
    pub(super) fn fit(&self, set: &str, options: &str) -> Result<Made> {
        let mut fit = self.fit_on(set, &self.file(set, "train")?);
        if let Ok(passages) = self.file(set, "passages") {
            fit.arg("--passages").arg(passages);
        }
        self.write(fit, options, folder(set, options)?.join("model.ckpt"))
    }

    /// `fit` on these questions, with the set's dev file if it has one.
    pub(super) fn fit_on(&self, set: &str, questions: &Path) -> Command {
        let mut fit = self.trainer("fit");
        fit.arg(questions);
        if let Ok(dev) = self.file(set, "dev") {
            fit.arg("--dev").arg(dev);
        }
        fit
    }

    /// Runs a `fit` that [`Self::fit`] cannot express, in a folder of this name.
    pub(super) fn fit_as(&self, set: &str, fit: Command, name: &str, seed: u32) -> Result<Made> {
        let path = folder(set, &format!("{name} {seed}"))?.join("model.ckpt");
        self.write(fit, &format!("--seed {seed}"), path)
    }

    pub(super) fn export(&self, checkpoint: &Made, options: &str) -> Result<Made> {
        let mut export = self.trainer("export");
        export.arg(&checkpoint.path);
        let name = format!("{}_{}.hcnn", stem(&checkpoint.path), file_name(options));
        self.write(export, options, checkpoint.path.with_file_name(name))
    }

    /// Runs a trainer's command with `options`, and `path` as its output.
    pub(super) fn write(&self, mut command: Command, options: &str, path: PathBuf) -> Result<Made> {
        command
            .args(options.split_whitespace())
            .arg("-o")
            .arg(&path);
        self.step(&command, path)
    }

    /// Exports, and measures the blob on the set's test questions.
    pub(super) fn score(&self, set: &str, checkpoint: &Made, options: &str) -> Result<Scored> {
        let mut model = self.export(checkpoint, options)?;
        model.usage = checkpoint.usage.then(model.usage);
        self.evaluate(model, &self.file(set, "test")?)
    }

    pub(super) fn evaluate(&self, model: Made, questions: &Path) -> Result<Scored> {
        let mut eval = self.trainer("eval");
        eval.arg(&model.path).arg(questions).arg("--json");
        let figures = self.step(&eval, beside(&model.path, &stem(questions)))?;
        let figures = serde_json::from_str(&printed(&figures)?)?;
        Ok(Scored { model, figures })
    }

    /// [`Self::score`] for each seed.
    pub(super) fn scores(&self, set: &str, fit: &str, export: &str) -> Result<Vec<Scored>> {
        self.each_seed(|seed| {
            let checkpoint = self.fit(set, &format!("{fit} --seed {seed}"))?;
            self.score(set, &checkpoint, export)
        })
    }

    pub(super) fn inspect(&self, model: &Made) -> Result<Value> {
        let json = output(self.trainer("inspect").arg(&model.path).arg("--json"))?;
        Ok(serde_json::from_str(&json)?)
    }

    pub(super) fn ask(&self, model: &Made, questions: &[String]) -> Result<Vec<Answer>> {
        let file = beside(&model.path, "questions");
        fs::write(&file, questions.join("\n") + "\n")?;
        let mut ask = self.trainer("ask");
        let replies = output(ask.arg(&model.path).arg("--json").stdin(File::open(file)?))?;
        Ok(replies
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<_, _>>()?)
    }
}

/// A step's standard output.
pub(super) fn printed(made: &Made) -> Result<String> {
    Ok(fs::read_to_string(beside(&made.path, "out"))?)
}

/// `path` with one more extension.
pub(super) fn beside(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}
