//! Gives a teacher the fit's questions, and gets a network for each fold.

use anyhow::{Result, ensure};

use super::options::Settings;
use super::{Example, FitOptions};
use crate::network::Network;
use crate::teacher::{Encoder, Lesson, MeanOfVectors, Role, Student, Teacher};

impl FitOptions {
    /// The teacher that these name, if any. Of word vectors it reads those that `texts` may need.
    pub(crate) fn open_teacher(&self, texts: &[&str]) -> Result<Option<Teacher>> {
        Ok(match (&self.teacher, &self.vectors) {
            (Some(name), _) => Some(Teacher::Encoder(Box::new(Encoder::open(name)?))),
            (None, Some(path)) => Some(Teacher::Vectors(MeanOfVectors::read(path, texts)?)),
            (None, None) => None,
        })
    }
}

/// A lesson, and what each of its labelled texts asks for.
pub(super) struct Course {
    lesson: Lesson,
    roles: Vec<Role>,
}

impl Course {
    /// `None` when `options` names no teacher. Held-out positions refer to `examples`.
    pub(super) fn prepare<'e>(
        options: &FitOptions,
        examples: impl Iterator<Item = &'e Example>,
        unlabelled: &[String],
    ) -> Result<Option<Self>> {
        let role = |example: &Example| example.answer.map_or(Role::Decline, Role::Answer);
        let (labelled, roles): (Vec<&str>, _) = examples.map(|e| (&*e.text, role(e))).unzip();
        let unlabelled: Vec<&str> = unlabelled.iter().map(String::as_str).collect();
        let Some(teacher) = options.open_teacher(&[&*labelled, &*unlabelled].concat())? else {
            ensure!(
                unlabelled.is_empty(),
                "--unlabelled needs --teacher or --vectors"
            );
            return Ok(None);
        };
        let lesson = Lesson::prepare(&teacher, &labelled, &unlabelled)?;
        Ok(Some(Self { lesson, roles }))
    }

    /// A network that has seen nothing of the examples at the positions `held_out`.
    pub(super) fn student(&self, held_out: &[usize], settings: &Settings, seed: u64) -> Network {
        let mut roles = self.roles.clone();
        held_out
            .iter()
            .for_each(|&position| roles[position] = Role::HeldOut);
        let shape = settings.shape;
        Student::learn(&self.lesson, &roles, shape.answers, shape.dimensions, seed).into_network()
    }
}
