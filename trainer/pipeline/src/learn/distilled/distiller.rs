//! Trains a network to point where its teacher does, and to rank the answers as its teacher does.

use fastrand::Rng;
use nalgebra::DMatrix;

use super::projection::SHARPNESS;
use crate::learn::Method;
use crate::learn::descent::{Schedule, Trainee, train};
use crate::learn::network::{Network, Paragraph, Tensor};
use crate::learn::optimiser::Gradient;
use crate::maths::draws::{key, mix};
use crate::maths::linear::{add_scaled, dot, softmax};
use crate::maths::similarity::{Neighbour, largest, nearest, unit_columns};
use crate::{Progress, Result};

/// The teacher's other answers have negligible probability, and leaving them out bounds the cost.
pub const NEAREST_ANSWERS: usize = 16;
/// Turns cosines into logits. It is low, so that a text near no answer is not pushed towards one.
const SOFTNESS: f32 = 8.0;
/// The weight of the answers' probabilities, where that of the teacher's direction is 1.
const LABEL_WEIGHT: f32 = 3.0;
/// One word in this many is left out of a text.
const DROP_ONE_IN: usize = 14;
/// One text in this many is cut to its key words, as a visitor in a hurry would type it.
const TERSE_ONE_IN: usize = 6;
/// Those are all but this many of the commonest words.
const COMMON_WORDS: usize = 60;

/// What a student may do with a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Learn that it asks for this answer, and count it this much in the answer's own vector.
    Answer(usize, f32),
    /// Learn that it favours no answer.
    Decline,
    /// Learn only what the teacher makes of it.
    Text,
    /// Nothing, not even through a synthetic text, so that it can measure the student fairly.
    HeldOut,
}

/// A text, and what the student should make of it.
#[derive(Clone)]
pub struct Target {
    pub paragraph: Paragraph,
    /// Where z should point.
    pub direction: Vec<f32>,
    /// Answers, and the probability that each should get.
    labels: Vec<(usize, f32)>,
}

impl Target {
    /// `nearest` are the teacher's best answers. What the user said overrules their probabilities.
    pub fn new(
        paragraph: Paragraph,
        direction: Vec<f32>,
        nearest: &[Neighbour],
        role: Role,
    ) -> Self {
        let sharpness = if role == Role::Decline { 0.0 } else { SOFTNESS };
        let mut shares = Vec::from_iter(nearest.iter().map(|near| sharpness * near.1));
        softmax(&mut shares);
        let mut labels = Vec::from_iter(nearest.iter().map(|near| near.0).zip(shares));
        if let Role::Answer(answer, _) = role {
            labels.retain(|label| label.0 != answer);
            labels.iter_mut().for_each(|label| label.1 = 0.0);
            labels.push((answer, 1.0));
        }
        Self {
            paragraph,
            direction,
            labels,
        }
    }
}

/// A target for each of `texts` that has a word, where z should point along its column of `directions`.
pub fn targets(
    network: &Network,
    texts: Vec<(Paragraph, Role)>,
    directions: DMatrix<f32>,
) -> Vec<(u64, Target)> {
    let directions = unit_columns(directions);
    let nearest = nearest(
        &directions,
        &(network.entities() / SHARPNESS),
        NEAREST_ANSWERS,
    );
    let each = texts.into_iter().zip(directions.column_iter()).zip(nearest);
    let each = each.filter(|(((paragraph, _), _), _)| paragraph.iter().any(|own| !own.is_empty()));
    let each = each.map(|(((mut paragraph, role), direction), nearest)| {
        paragraph.retain(|own| !own.is_empty());
        let words = paragraph
            .iter()
            .flatten()
            .map(|&row| &network.lexicon.entries[row as usize].text);
        let key = words.fold(0, |state, word| mix(state ^ key(word)));
        (
            key,
            Target::new(paragraph, direction.as_slice().to_vec(), &nearest, role),
        )
    });
    each.collect()
}

/// How long and how fast a student learns.
#[derive(Clone, Copy)]
pub struct Pace {
    pub epochs: usize,
    pub batch: usize,
    /// The first learning rate of the words' vectors.
    pub words: f32,
    /// That of the layers. The entity vectors stay as they are.
    pub layers: f32,
}

impl Pace {
    /// For a student of one sheet, whose words start at this learning rate.
    pub const fn of_words(epochs: usize, words: f32) -> Self {
        Self {
            epochs,
            batch: 128,
            words,
            layers: 0.0,
        }
    }
}

/// Trains `network` on `targets`, each beside a key that its noise follows from.
pub fn distil(
    network: Network,
    targets: &[(u64, Target)],
    pace: Pace,
    seed: u64,
    progress: &Progress<'_>,
) -> Result<Network> {
    let mut rates = vec![pace.words; network.parameters.len()];
    rates[..network.vector_range(0).start].fill(pace.layers);
    let schedule = Schedule {
        method: Method::Adam,
        epochs: pace.epochs,
        last_epoch: pace.epochs,
        patience: pace.epochs,
        batch: pace.batch,
        rate: 1.0,
        seed,
    };
    let mut pupil = Pupil::new(network);
    train(&mut pupil, rates, targets, &schedule, progress)?;
    Ok(pupil.network)
}

struct Pupil {
    network: Network,
    /// By row.
    is_common: Vec<bool>,
}

impl Pupil {
    fn new(network: Network) -> Self {
        let frequencies = Vec::from_iter(network.lexicon.entries.iter().map(|own| own.frequency));
        let mut is_common = vec![false; frequencies.len()];
        let common = largest(&frequencies, COMMON_WORDS.min(frequencies.len() / 100));
        common.iter().for_each(|word| is_common[word.0] = true);
        Self { network, is_common }
    }

    fn shortened(&self, paragraph: &Paragraph, random: &mut Rng) -> Paragraph {
        let is_terse = random.usize(..TERSE_ONE_IN) == 0;
        let mut kept = paragraph.clone();
        for sentence in &mut kept {
            sentence.retain(|&row| match self.is_common[row as usize] {
                true => !is_terse && random.usize(..DROP_ONE_IN) > 0,
                false => random.usize(..2 * DROP_ONE_IN) > 0,
            });
        }
        kept.retain(|sentence| !sentence.is_empty());
        if kept.is_empty() {
            paragraph.clone()
        } else {
            kept
        }
    }
}

impl Trainee<Target> for Pupil {
    fn parameters(&mut self) -> &mut Vec<f32> {
        &mut self.network.parameters
    }

    /// The labels' weighted cross-entropy, less the cosine with the teacher's direction.
    fn add_loss(&self, target: &Target, [seed, _]: [u64; 2], gradient: &mut Gradient) -> f32 {
        let paragraph = self.shortened(&target.paragraph, &mut Rng::with_seed(seed));
        let pass = self.network.forward(&paragraph);
        let (z, entities) = (&pass.z, self.network.tensor(Tensor::W5));
        let entity = |answer: usize| &entities[answer * z.len()..][..z.len()];
        let logit = |label: &(usize, f32)| SOFTNESS / SHARPNESS * dot(entity(label.0), z);
        let mut shares = Vec::from_iter(target.labels.iter().map(logit));
        softmax(&mut shares);

        let mut dz = Vec::from_iter(target.direction.iter().map(|x| -x));
        let mut loss = dot(&dz, z);
        for (&(answer, wanted), got) in target.labels.iter().zip(shares) {
            add_scaled(
                &mut dz,
                LABEL_WEIGHT / SHARPNESS * (got - wanted),
                entity(answer),
            );
            loss -= LABEL_WEIGHT / SOFTNESS * wanted * libm::logf(got);
        }
        pass.backward(dz, Vec::new(), gradient);
        loss
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::network::tests::{WIDE, check_slopes, scrambled};

    #[test]
    fn the_gradient_matches_finite_differences() {
        let direction = vec![0.6, 0.0, -0.8, 0.0, 0.0, 0.0];
        for role in [
            Role::Text,
            Role::Decline,
            Role::Answer(1, 1.0),
            Role::Answer(2, 1.0),
        ] {
            let paragraph = vec![vec![0, 1, 2], vec![4]];
            let target = Target::new(paragraph, direction.clone(), &[(0, 0.3), (2, 0.25)], role);
            check_slopes(&scrambled(WIDE), &[Tensor::W5], |network, gradient| {
                Pupil::new(network.clone()).add_loss(&target, [1, 2], gradient)
            });
        }
    }
}
