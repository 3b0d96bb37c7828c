//! The forward pass as the paper writes it, in plain nalgebra and libm, with its equation numbers.
//!
//! The engine is tested and timed against this. It is slow and, unlike the engine, may panic.

mod rows;
mod scratch;
mod unpack;
mod window;

use rows::Rows;
use scratch::{Matrix, Scratch, Vector, vector, view};
use unpack::{Filter, Shape, Weights};
use window::SlidingWindow;

use crate::format::{Error, Index, Reranking};
use crate::model::Model;
use crate::network::Layers;
use crate::text::{FeatureStream, Rules};

/// The scratch that [`probabilities`] needs.
pub fn scratch_len(model: &Model<'_>) -> usize {
    let network = model
        .kind
        .classifier()
        .ok()
        .and_then(|c| c.network.as_ref());
    let for_network = network.map_or(0, |Layers { network, .. }| {
        let Shape {
            d, k, hs, ht, z, ..
        } = Shape::of(network);
        let filters = k * (hs + d) + ht + d * k;
        let windows = hs * d + ht * d * k;
        let vectors = d + 2 * d * k + z + z.max(d * k);
        filters + windows + vectors
    });
    for_network + 2 * model.answer_count()
}

/// Each answer's probability, in the model's order. A passage model is refused.
pub fn probabilities<'s>(
    model: &Model<'_>,
    question: &[u8],
    scratch: &'s mut [f32],
) -> Result<&'s [f32], Error> {
    let classifier = model.kind.classifier()?;
    let mut scratch = Scratch::new(scratch, scratch_len(model))?;
    let y = scratch.take(model.answer_count());
    if let Some(layers) = &classifier.network {
        let weights = Weights::unpack(layers, &mut scratch);
        let sentences = layers.network.sentences;
        let rows = Rows::new((question, model.rules()), &layers.vocabulary, sentences);
        forward(&weights, rows, &mut scratch, y);
    }
    if let Some(index) = &classifier.index {
        let reranking = classifier.network.and_then(|layers| layers.reranking);
        add_index_scores(index, reranking, (question, model.rules()), &mut scratch, y);
    }
    softmax(vector(y)); // (11) p_i = exp(y_i) / Σ exp(y_j)
    Ok(y)
}

/// Section III-C of the paper. Sentences are worked out as the window over them asks for them, so
/// that a paragraph of any length fits.
fn forward(w: &Weights<'_>, mut rows: Rows<'_>, scratch: &mut Scratch<'_>, y: &mut [f32]) {
    let Shape {
        d,
        k,
        hs,
        ht,
        z,
        padding,
    } = w.shape;
    let mut words = SlidingWindow::new(scratch, hs, d, padding);
    let mut sentences = SlidingWindow::new(scratch, ht, d * k, 0);
    let [s_i, t_i, t, z, row] = [d, d * k, d * k, z, z.max(d * k)].map(|n| scratch.take(n));

    let mut next_sentence = |s: &mut [f32]| {
        rows.next_sentence()?;
        words.restart();
        s.fill(0.0);
        while let Some(x) = words.slide(|x| rows.next_word().map(|word| w.x.read(word, x))) {
            for (filter, s) in w.word_filters().zip(s.chunks_mut(d)) {
                convolve(s_i, filter, &x); // (2) s⁽ⁱ⁾ = f(W⁽¹⁾ · s_{i:i+hs−1} + b⁽¹⁾)
                add(s, s_i);
            }
        }
        divide(s, words.positions()); // (3) s̄ = Σ s⁽ⁱ⁾ / (n − hs + 1)
        Some(())
    };

    while let Some(s) = sentences.slide(&mut next_sentence) {
        match w.sentence_filter {
            Some(filter) => convolve(t_i, filter, &s), // (6) t⁽ⁱ⁾ = f(W⁽³⁾ · t_{i:i+ht−1} + b⁽³⁾)
            None => vector(t_i).copy_from(&s.column(0)),
        }
        add(t, t_i);
    }
    divide(t, sentences.positions()); // (7) t̄ = Σ t⁽ⁱ⁾ / (l − ht + 1)

    match &w.w4 {
        Some(w4) => w4.apply(t, row, z), // (8) z = W⁽⁴⁾ · t̄
        None => z.copy_from_slice(t),
    }
    if w.unit_length {
        divide(z, libm::sqrtf(view(z).norm_squared() + 1e-12));
    }
    w.w5.apply(z, row, y); // (17) y = W⁽⁵⁾ · z + b⁽⁵⁾
}

/// f(W · window + b), where f is tanh.
fn convolve(feature: &mut [f32], Filter { w, b }: Filter<'_>, window: &Matrix<'_>) {
    feature.copy_from_slice(b);
    let mut feature = vector(feature);
    feature.gemv(1.0, window, &view(w), 1.0);
    feature.apply(|x| *x = libm::tanhf(*x));
}

fn add(sum: &mut [f32], term: &[f32]) {
    vector(sum).axpy(1.0, &view(term), 1.0);
}

fn divide(numbers: &mut [f32], by: f32) {
    vector(numbers).unscale_mut(by);
}

fn softmax(mut y: Vector<'_>) {
    let best = y.max();
    y.apply(|y| *y = libm::expf(*y - best));
    y /= y.sum();
}

/// The index is not in the paper; `docs/format.md` has its equation.
fn add_index_scores(
    index: &Index<'_>,
    reranking: Option<Reranking>,
    (question, rules): (&[u8], Rules),
    scratch: &mut Scratch<'_>,
    y: &mut [f32],
) {
    let sums: &mut [i32] = bytemuck::must_cast_slice_mut(scratch.take(y.len()));
    let mut stream = FeatureStream::new(index.features, rules);
    let mut features = 0_u64;
    let mut add = |_, hash| {
        features += 1;
        index.add(hash, sums);
    };
    rules.tokenise(question, &mut |token| stream.token(token, &mut add));
    stream.end_sentence(&mut add);
    let mut unit = index.scale / libm::sqrtf(features.max(1) as f32);
    if let Some(Reranking {
        lead,
        stretch,
        base,
        ..
    }) = reranking
    {
        let place = |answer: usize| {
            let is_above = |other: &usize| (sums[*other], answer) > (sums[answer], *other);
            (0..sums.len()).filter(is_above).count()
        };
        let at = |wanted| (0..sums.len()).find(|&answer| place(answer) == wanted);
        let [first, second] = [0, 1].map(|place| at(place).map_or(0, |answer| sums[answer]));
        let (kept, others) = if (first - second) as f32 * unit > lead {
            unit *= stretch;
            (0, base)
        } else {
            let kept = (0..Reranking::ANSWERS).filter_map(at);
            (
                Reranking::ANSWERS,
                kept.map(|own| y[own]).fold(f32::MAX, f32::min),
            )
        };
        let rest = (0..sums.len()).filter(|&answer| place(answer) >= kept);
        rest.for_each(|answer| y[answer] = others);
    }
    y.iter_mut()
        .zip(sums)
        .for_each(|(y, sum)| *y += *sum as f32 * unit);
}
