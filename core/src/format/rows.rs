//! Searches tables with rows of any length, and with no division, which a Cortex-M0 lacks.

/// The row with this `key`, where `key_of` the rows rises.
#[inline(always)]
pub(crate) fn find<const WIDTH: usize, K: Ord + Copy>(
    rows: &[u8],
    key: K,
    key_of: impl Fn(&[u8; WIDTH]) -> K,
) -> Option<&[u8; WIDTH]> {
    floor(rows, key, &key_of).filter(|row| key_of(row) == key)
}

/// The last row whose key is at most `key`, or else the first.
#[inline(always)]
pub(crate) fn floor<const WIDTH: usize, K: Ord>(
    mut rows: &[u8],
    key: K,
    key_of: impl Fn(&[u8; WIDTH]) -> K,
) -> Option<&[u8; WIDTH]> {
    let mut step = WIDTH;
    while step <= rows.len() / 2 {
        step *= 2;
    }
    while step >= WIDTH {
        if let Some(later) = rows.get(step..)
            && later.first_chunk().is_some_and(|row| key_of(row) <= key)
        {
            rows = later;
        }
        step /= 2;
    }
    rows.first_chunk()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_row_is_found_and_no_other() {
        let bytes: [u8; 120] = core::array::from_fn(|i| 2 * (i / 3) as u8 + 1);
        for (rows, key) in (0..=40).flat_map(|rows| (0..82).map(move |key| (rows, key))) {
            let found = super::find::<3, _>(&bytes[..3 * rows], key, |row| row[0]);
            let is_there = key % 2 == 1 && usize::from(key) < 2 * rows;
            assert_eq!(found, is_there.then_some(&[key; 3]));
        }
    }
}
