//! The way forward, from words to a score, and the errors' way back through the trees.

use hcnn::passages::{band, distance, hashed_leaf, merges, pool};

use super::weights::{Leaf, RecursiveNetwork, Sentence};
use crate::learn::optimiser::Gradient;
use crate::maths::linear::{add_scaled, dot, multiply_back, softmax, tanh};

/// A sentence with a vector for each node.
struct Tree<'s> {
    words: &'s [Leaf],
    /// The children of each inner node.
    children: Vec<[usize; 2]>,
    nodes: Vec<f32>,
    /// The loss's gradient by `nodes`; empty until an error reaches the tree.
    errors: Vec<f32>,
}

impl<'s> Tree<'s> {
    fn new(network: &RecursiveNetwork, words: &'s [Leaf]) -> Self {
        let (d, [matrix, bias, _]) = (network.dimensions, network.layers());
        let mut nodes = Vec::with_capacity(2 * words.len() * d);
        for &word in words {
            match word {
                Leaf::Row(row) => {
                    nodes.extend_from_slice(&network.parameters[network.leaf(row as usize)])
                }
                Leaf::Hashed(stem) => nodes.extend(hashed_leaf(stem).take(d)),
            }
        }
        let children = network.trees.get(words).cloned().unwrap_or_else(|| {
            let mut children = Vec::with_capacity(words.len());
            merges(words.len(), |left, right| children.push([left, right]));
            children
        });
        let mut input = Vec::with_capacity(2 * d);
        for &pair in &children {
            join(&nodes, pair, d, &mut input);
            let start = nodes.len();
            nodes.extend(
                matrix
                    .chunks_exact(2 * d)
                    .zip(bias)
                    .map(|(row, b)| dot(row, &input) + b),
            );
            nodes[start..].iter_mut().for_each(|x| *x = tanh(*x));
        }
        Self {
            words,
            children,
            nodes,
            errors: Vec::new(),
        }
    }

    /// Takes the nodes' errors down to the words.
    fn back(mut self, network: &RecursiveNetwork, gradient: &mut Gradient) {
        if self.errors.is_empty() {
            return;
        }
        let (d, [matrix, ..]) = (network.dimensions, network.layers());
        let (d_matrix, d_bias) = gradient.at(0..matrix.len() + d).split_at_mut(matrix.len());
        let mut input = Vec::new();
        for (inner, &children) in self.children.iter().enumerate().rev() {
            let start = (self.words.len() + inner) * d;
            let parent = self.errors[start..][..d].iter().zip(&self.nodes[start..]);
            let before_tanh: Vec<f32> = parent.map(|(error, y)| error * (1.0 - y * y)).collect();
            add_scaled(d_bias, 1.0, &before_tanh);
            join(&self.nodes, children, d, &mut input);
            let d_input = multiply_back(matrix, &input, &before_tanh, d_matrix);
            for (child, error) in children.into_iter().zip(d_input.chunks_exact(d)) {
                add_scaled(&mut self.errors[child * d..], 1.0, error);
            }
        }
        for (word, error) in self.words.iter().zip(self.errors.chunks_exact(d)) {
            if let Leaf::Row(row) = *word {
                add_scaled(gradient.at(network.leaf(row as usize)), 1.0, error);
            }
        }
    }
}

fn trees<'s>(
    network: &RecursiveNetwork,
    sentences: impl IntoIterator<Item = &'s Sentence>,
) -> Vec<Tree<'s>> {
    Vec::from_iter(sentences.into_iter().map(|words| Tree::new(network, words)))
}

/// Sets `input` to two nodes' vectors, end to end.
fn join(nodes: &[f32], children: [usize; 2], d: usize, input: &mut Vec<f32>) {
    input.clear();
    children
        .iter()
        .for_each(|child| input.extend_from_slice(&nodes[child * d..][..d]));
}

/// The pooled averages, then the pooled minima.
fn pooled(network: &RecursiveNetwork, asked: &Tree<'_>, told: &Tree<'_>) -> Vec<f32> {
    let mut cells = vec![0.0; 2 * network.grid.cells()];
    let halves = cells.split_at_mut(network.grid.cells()).into();
    pool(
        network.grid,
        network.dimensions,
        [&asked.nodes, &told.nodes],
        halves,
    );
    cells
}

/// Takes the error of two sentences' score back through the logistic layer, the pooling and the
/// distances, to the nodes of both trees.
fn compare_back(
    network: &RecursiveNetwork,
    [asked, told]: [&mut Tree<'_>; 2],
    error: f32,
    gradient: &mut Gradient,
) {
    let (d, grid, [.., logistic]) = (network.dimensions, network.grid, network.layers());
    let end = network.leaf(0).start;
    add_scaled(
        gradient.at(end - logistic.len()..end),
        error,
        &pooled(network, asked, told),
    );
    asked.errors.resize(asked.nodes.len(), 0.0);
    told.errors.resize(told.nodes.len(), 0.0);

    let columns = usize::from(grid.columns);
    let mut pairs = Vec::new();
    for cell in 0..grid.cells() {
        pairs.clear();
        for i in band(cell / columns, grid.rows.into(), asked.nodes.len() / d) {
            for j in band(cell % columns, columns, told.nodes.len() / d) {
                pairs.push((
                    i * d,
                    j * d,
                    distance(&asked.nodes[i * d..][..d], &told.nodes[j * d..][..d]),
                ));
            }
        }
        let nearest = (0..pairs.len()).min_by(|&a, &b| pairs[a].2.total_cmp(&pairs[b].2));
        for (position, &(i, j, distance)) in pairs.iter().enumerate() {
            let as_minimum = if Some(position) == nearest {
                logistic[grid.cells() + cell]
            } else {
                0.0
            };
            let factor = error * (logistic[cell] / pairs.len() as f32 + as_minimum) / distance;
            let nodes = asked.nodes[i..][..d].iter().zip(&told.nodes[j..]);
            let errors = asked.errors[i..].iter_mut().zip(&mut told.errors[j..]);
            for ((a, b), (error_a, error_b)) in nodes.zip(errors) {
                *error_a += factor * (a - b);
                *error_b -= factor * (a - b);
            }
        }
    }
}

/// A passage beside a question.
struct Match<'s> {
    trees: Vec<Tree<'s>>,
    /// For each of the question's sentences, the one of `trees` that it scores best with.
    partners: Vec<usize>,
    score: f32,
}

impl<'s> Match<'s> {
    fn new(network: &RecursiveNetwork, question: &[Tree<'_>], passage: &[&'s Sentence]) -> Self {
        let trees = trees(network, passage.iter().copied());
        let best = question.iter().filter_map(|asked| {
            let scores = trees
                .iter()
                .map(|told| dot(&pooled(network, asked, told), network.layers()[2]));
            scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
        });
        let (partners, scores): (Vec<_>, Vec<f32>) = best.unzip();
        Self {
            trees,
            partners,
            score: scores.iter().sum::<f32>() / question.len().max(1) as f32,
        }
    }
}

/// A candidate whose chance is within this of right is not worth the way back.
const NEGLIGIBLE_ERROR: f32 = 1e-3;

/// Adds the gradient of the cross-entropy of the softmax over `passages`, of which the one at
/// `right` is right, and returns that loss. Each passage comes with an offset to its score.
pub(super) fn add_loss(
    network: &RecursiveNetwork,
    question: &[Sentence],
    (passages, right): (&[(Vec<&Sentence>, f32)], usize),
    gradient: &mut Gradient,
) -> f32 {
    let mut asked = trees(network, question);
    let matches: Vec<_> = passages
        .iter()
        .map(|(told, _)| Match::new(network, &asked, told))
        .collect();
    let mut chances: Vec<f32> = matches
        .iter()
        .zip(passages)
        .map(|(m, (_, offset))| m.score + offset)
        .collect();
    let right_score = chances[right];
    let loss = softmax(&mut chances) - right_score;
    chances[right] -= 1.0;
    for (mut found, error) in matches
        .into_iter()
        .zip(chances)
        .filter(|(_, e)| e.abs() > NEGLIGIBLE_ERROR)
    {
        for (asked, &partner) in asked.iter_mut().zip(&found.partners) {
            compare_back(
                network,
                [asked, &mut found.trees[partner]],
                error / question.len() as f32,
                gradient,
            );
        }
        found
            .trees
            .into_iter()
            .for_each(|tree| tree.back(network, gradient));
    }
    asked
        .into_iter()
        .for_each(|tree| tree.back(network, gradient));
    loss
}

/// A passage's score, as core computes it.
pub(super) fn score(
    network: &RecursiveNetwork,
    question: &[Sentence],
    passage: &[&Sentence],
) -> f32 {
    Match::new(network, &trees(network, question), passage).score
}
