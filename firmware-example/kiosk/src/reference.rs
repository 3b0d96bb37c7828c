//! Answers measured questions with the plain forward pass, to compare its cost with the engine's.

use embedded_io::{Read, Write};
use hcnn::{Model, reference};

use crate::cost::{Cost, measure};
use crate::json;
use crate::line_mode::read_text;
use crate::port::Port;
use crate::{Board, REQUEST};

/// Takes every request as a measured question, which must fit in `question`: the reference pass
/// does not stream. It never declines. Returns `None` at the end of input.
pub fn run(
    serial: impl Read + Write,
    blob: &[u8],
    question: &mut [u8],
    scratch: &mut [f32],
    board: &mut impl Board,
) -> Option<()> {
    let mut port = Port::new(serial);
    let model = Model::from_bytes(blob);
    port.write(b"Reference pass.\r\n> ");
    loop {
        while port.read()? != REQUEST {}
        let _kind = port.read()?;
        let mut length = 0;
        read_text(&mut port, |byte| {
            if let Some(place) = question.get_mut(length) {
                *place = byte;
            }
            length += 1;
        })?;
        match (&model, question.get(..length)) {
            (Err(error), _) => json::write_error(&mut port, error),
            (_, None) => json::write_refusal(&mut port, "too long for the reference pass"),
            (Ok(model), Some(question)) => answer(&mut port, model, question, scratch, board),
        }
    }
}

fn answer(
    port: &mut Port<impl Read + Write>,
    model: &Model<'_>,
    question: &[u8],
    scratch: &mut [f32],
    board: &mut impl Board,
) {
    let (mut cost, mut scratch, mut result) = (Cost::default(), Some(scratch), Ok(&[][..]));
    measure(Some(&mut cost), board, &mut || {
        result = reference::probabilities(model, question, scratch.take().unwrap_or_default());
    });
    let probabilities = match result {
        Ok(probabilities) => probabilities,
        Err(error) => return json::write_error(port, &error),
    };
    let order = |a: &usize, b: &usize| {
        let by_probability = probabilities[*b].total_cmp(&probabilities[*a]);
        by_probability.then(a.cmp(b))
    };
    let all = || 0..probabilities.len();
    let best = all().min_by(order);
    let ranked = core::iter::successors(best, |last| {
        all().filter(|next| order(last, next).is_lt()).min_by(order)
    });
    let label = best.and_then(|index| model.label(index));
    let text = best.and_then(|index| model.text(index));
    let confidence = best.map_or(0.0, |index| probabilities[index]);
    let ranked = ranked.filter_map(|index| Some((model.label(index)?, probabilities[index])));
    port.start_line();
    hcnn::json::answer(port, label, text.into_iter(), confidence, ranked);
    json::end(port, Some(cost));
}
