//! Holds this target's kernels to the portable ones, and those to the definitions. The unit tests
//! run it on the host, and `firmware-example/kernel-check` on other processors.

use core::array::from_fn;

use fastrand::Rng;

use super::convolve::{self, WeightedRow, Window};
use super::dot;
use crate::format::{Dense, Precision, WideFilters};

/// Rows of this many words take every way into each loop, and more than one turn of it.
const MOST_WORDS: usize = 19;
/// Two turns of two groups, and each size of a last group.
const MOST_ROWS: usize = 17;
const WEIGHT_BYTES: usize = 16 * MOST_WORDS * MOST_ROWS.div_ceil(4) + 4;
/// What the sums hold beforehand, and must still hold past the last row.
const UNTOUCHED: i32 = 0x5555_5555;

/// Names this target's kernels, or panics at the first result that differs.
pub fn check_kernels() -> &'static str {
    let random = &mut Rng::with_seed(1);
    check_codes::<2>(Precision::Int8, random);
    check_codes::<4>(Precision::Int4, random);
    check_codes::<8>(Precision::Int2, random);
    check_floats(random);
    for precision in [Precision::Int8, Precision::Int4, Precision::Int2] {
        check_float_codes(precision, random);
    }
    check_wide(Precision::Int8, random);
    check_wide(Precision::Int4, random);
    check_windows::<8>(Precision::Int8, random);
    check_windows::<4>(Precision::Int4, random);
    check_windows::<2>(Precision::Int2, random);
    match () {
        () if cfg!(arm_dsp) => "SMLAD",
        () if cfg!(arm_neon) => "NEON",
        () if cfg!(arm_thumb1) => "Thumb-1",
        () if cfg!(x86_sse2) => "x86-64",
        () => "portable",
    }
}

/// Each alignment, with each length of row and each number of rows.
fn shapes() -> impl Iterator<Item = (usize, usize, usize)> {
    (0..4).flat_map(|alignment| {
        (0..=MOST_WORDS).flat_map(move |words| (0..=MOST_ROWS).map(move |n| (alignment, words, n)))
    })
}

/// The sums that `kernel` leaves for this many rows, and what follows them.
fn sums_of<T: bytemuck::Pod>(rows: usize, kernel: impl FnOnce(&mut [T])) -> [i32; MOST_ROWS + 4] {
    let mut sums = [UNTOUCHED; MOST_ROWS + 4];
    kernel(bytemuck::cast_slice_mut(&mut sums[..rows]));
    sums
}

fn word(weights: &[[u8; 16]], words: usize, row: usize, word: usize) -> u32 {
    u32::from_le_bytes(weights[row / 4 * words + word].as_chunks().0[row % 4])
}

fn check_codes<const PAIRS: usize>(precision: Precision, random: &mut Rng) {
    let bytes: [u8; WEIGHT_BYTES] = from_fn(|_| random.u8(..));
    for (alignment, words, rows) in shapes() {
        let inputs: [[u32; PAIRS]; MOST_WORDS] = from_fn(|_| from_fn(|_| random.u32(..)));
        let inputs = &inputs[..words];
        let weights = &bytes[alignment..].as_chunks().0[..words * rows.div_ceil(4)];
        let expected = sums_of(rows, |sums: &mut [i32]| {
            let columns: &[i16] = bytemuck::cast_slice(inputs.as_flattened());
            for (row, sum) in sums.iter_mut().enumerate() {
                let products = columns.iter().enumerate().map(|(column, &x)| {
                    let shift = column % 2 * 16 + column / 2 % PAIRS * precision.bits();
                    let word = word(weights, words, row, column / (2 * PAIRS));
                    ((word >> shift) as i32 & precision.max_code()) * i32::from(x)
                });
                *sum = products.fold(0, i32::wrapping_add);
            }
        });
        let check = |name: &str, kernel: &dyn Fn(&mut [i32])| {
            let case = (name, precision, alignment, words, rows);
            assert_eq!(sums_of(rows, kernel), expected, "{case:?}");
        };
        check("portable", &|sums| {
            dot::portable::codes(weights, inputs, sums)
        });
        #[cfg(x86_sse2)]
        check("SSE2", &|sums| dot::sse2::codes(weights, inputs, sums));
        let inputs = inputs.as_flattened();
        check("tuned", &|sums| {
            dot::multiply(precision, weights, words, inputs, sums)
        });
    }
}

fn check_floats(random: &mut Rng) {
    // Products of these round, so another order or a fused operation would show.
    let mut float = || random.f32() * 4.0 - 2.0;
    let values: [[u8; 4]; WEIGHT_BYTES / 4 - 1] = from_fn(|_| float().to_le_bytes());
    for (alignment, words, rows) in shapes() {
        let inputs: [f32; MOST_WORDS] = from_fn(|_| float());
        let inputs = &inputs[..words];
        let mut bytes = [0; WEIGHT_BYTES];
        bytes[alignment..][..WEIGHT_BYTES - 4].copy_from_slice(values.as_flattened());
        let weights = &bytes[alignment..].as_chunks().0[..words * rows.div_ceil(4)];
        let expected = sums_of(rows, |sums: &mut [f32]| {
            for (row, sum) in sums.iter_mut().enumerate() {
                let weight = |column| f32::from_bits(word(weights, words, row, column));
                *sum = (0..words).fold(0.0, |sum, column| sum + weight(column) * inputs[column]);
            }
        });
        let found = [
            sums_of(rows, |sums| dot::portable::floats(weights, inputs, sums)),
            sums_of(rows, |sums| dot::multiply_floats(weights, inputs, sums)),
        ];
        assert_eq!(found, [expected; 2], "f32 {:?}", (alignment, words, rows));
    }
}

/// A layer whose weights start at `bytes`.
fn layer(precision: Precision, (rows, columns): (usize, usize), bytes: &[u8]) -> Dense<'_> {
    Dense {
        precision,
        rows: rows as u16,
        columns: columns as u16,
        weights: &bytes[..16 * rows.div_ceil(4) * precision.words(columns)],
        scales: bytes,
        bias: bytes,
    }
}

fn code(layer: &Dense<'_>, row: usize, column: usize) -> i32 {
    let (word, shift) = layer.position(row, column);
    i32::from_le_bytes(layer.weights.as_chunks().0[word]) >> shift & layer.precision.max_code()
}

fn check_float_codes(precision: Precision, random: &mut Rng) {
    let bytes: [u8; WEIGHT_BYTES] = from_fn(|_| random.u8(..));
    for (alignment, columns, rows) in shapes() {
        let inputs: [f32; MOST_WORDS] = from_fn(|_| random.f32() * 4.0 - 2.0);
        let layer = layer(precision, (rows, columns), &bytes[alignment..]);
        let (weights, inputs) = (layer.weights.as_chunks().0, &inputs[..columns]);
        let expected = sums_of(rows, |sums: &mut [f32]| {
            for (row, sum) in sums.iter_mut().enumerate() {
                let product = |column| code(&layer, row, column) as f32 * inputs[column];
                *sum = (0..columns).map(product).fold(0.0, |sum, own| sum + own);
            }
        });
        let found = [dot::portable::float_codes, dot::multiply_codes]
            .map(|kernel| sums_of(rows, |sums| kernel(precision, weights, inputs, sums)));
        let case = (precision, alignment, columns, rows);
        assert_eq!(found, [expected; 2], "codes in f32 {case:?}");
    }
}

fn check_wide(precision: Precision, random: &mut Rng) {
    /// More than one batch, and the most that a level can be.
    const SHAPE: (usize, usize) = (WideFilters::BATCH + 4, 48);
    const LARGEST: i16 = 255 * Precision::Int8.max_scale() as i16;
    for case in 0..48 {
        let (rows, columns) = (SHAPE.0 - case % 2 * 32, SHAPE.1 - case / 2 % 3 * 16);
        let bytes: [u8; SHAPE.0 * SHAPE.1 + 3] = from_fn(|_| random.u8(..) | random.u8(..));
        let levels: [i16; SHAPE.1] = from_fn(|_| random.i16(..).clamp(-LARGEST, LARGEST));
        let layer = layer(precision, (rows, columns), &bytes[case / 6 % 4..]);
        let mut products = [[0; 4]; SHAPE.0 / 4];
        (products.iter_mut().zip(WideFilters::products_of(&layer))).for_each(|own| *own.0 = own.1);
        let products = bytemuck::cast_slice(&products);
        let (window, mut found) = (bytemuck::must_cast::<_, [u32; 24]>(levels), [0; SHAPE.0]);
        WideFilters { layer, products }.pool(
            &window[..columns / 2],
            &mut [0; WideFilters::BATCH],
            &mut found[..rows],
            |found, product, _, _| *found = product,
        );
        for (row, &found) in found[..rows].iter().enumerate() {
            let level = |column| 2 * code(&layer, row, column) - precision.max_code();
            let products = (0..columns).map(|column| level(column) * i32::from(levels[column]));
            assert_eq!(found, products.sum(), "wide {precision:?} {case} {row}");
        }
    }
}

fn check_windows<const BITS: usize>(precision: Precision, random: &mut Rng) {
    // From sums well inside the table of tanh, through its ends, to sums that wrap.
    for (case, magnitude) in (0..400).zip([19, 21, 23, 30].into_iter().cycle()) {
        let (alignment, length) = (case / 4 % 4, case / 16 % 5 * 8);
        let codes: [u8; 3 * 33 + 3] = from_fn(|_| random.u8(..));
        let mut number = || random.i32(-(1 << magnitude)..1 << magnitude);
        let mut bias = [0; 4 * 32 + 3];
        let values = bias[alignment..].as_chunks_mut().0;
        values.fill_with(|| number().to_le_bytes());
        let window = Window {
            terms: from_fn(|term| WeightedRow {
                row: &codes[33 * term + alignment..][..length / 8 * BITS],
                factor: number() >> if magnitude < 30 { BITS } else { 0 },
            }),
            bias: &bias[alignment..][..4 * length],
            offset: number(),
        };
        let before: [i32; 40] = from_fn(|_| number());
        let (mut expected, mut found) = (before, [before; 2]);
        for (i, pooled) in expected[..length].iter_mut().enumerate() {
            let terms = window.terms.map(|term| {
                let code = i32::from(term.row[i * BITS / 8]) >> (i * BITS % 8);
                (code & precision.max_code()).wrapping_mul(term.factor)
            });
            let bias = i32::from_le_bytes(window.bias.as_chunks().0[i]);
            let rest = [bias, window.offset, convolve::TANH_MIDDLE];
            let sum = terms.into_iter().chain(rest).fold(0, i32::wrapping_add);
            let step = (sum >> convolve::TANH_SHIFT).clamp(0, 1023);
            *pooled += i32::from(convolve::TANH[step as usize]);
        }
        convolve::portable::pool::<BITS>(&window, &mut found[0][..length]);
        convolve::pool_fixed(precision, &window, &mut found[1][..length]);
        assert_eq!(found, [expected; 2], "window {case} at {precision:?}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_equals_its_definition() {
        check_kernels();
    }

    #[test]
    fn even_columns_are_in_the_low_half() {
        let mut group = [0; 16];
        group[4..8].copy_from_slice(&[1, 3, 2, 4]);
        let inputs: [u32; 2] = bytemuck::must_cast([1_i16, 10, 100, -1000]);
        let mut sums = [9; 4];
        dot::multiply(Precision::Int8, &[group], 1, &inputs, &mut sums);
        assert_eq!(sums, [0, 321 - 4000, 0, 0]);
    }
}
