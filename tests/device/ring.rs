//! The queue between a UART's interrupt and the kiosk.

use std::iter;

use kiosk::{Overrun, Ring};

/// `!` arrives as an overrun. Returns how many bytes the UART still holds.
fn fill(ring: &mut Ring, storage: &mut [u8], text: &str) -> usize {
    let arrival = |byte| if byte == b'!' { Err(Overrun) } else { Ok(byte) };
    let mut uart = text.bytes().map(arrival);
    ring.fill(storage, || uart.next());
    uart.len()
}

fn take(ring: &mut Ring, storage: &[u8], most: usize) -> String {
    let taken = iter::from_fn(|| ring.take(storage)).take(most);
    taken.map(|own| own.map_or('!', char::from)).collect()
}

#[test]
fn it_wraps_and_leaves_the_uart_what_does_not_fit() {
    let (mut ring, mut storage) = (Ring::new(), [0; 5]);
    assert_eq!(fill(&mut ring, &mut storage, "abcdefg"), 2);
    assert_eq!(take(&mut ring, &storage, 3), "abc");
    assert_eq!(fill(&mut ring, &mut storage, "fg"), 0);
    assert_eq!(take(&mut ring, &storage, 9), "defg");
}

#[test]
fn a_gap_is_reported_where_it_is_and_not_before() {
    let (mut ring, mut storage) = (Ring::new(), [0; 32]);
    fill(&mut ring, &mut storage, "one\ntw!o\n!123456789");
    assert_eq!(
        take(&mut ring, &storage, 99),
        "one\ntw!o!\n!1!2!3!4!5!6!7!89"
    );
}

#[test]
fn a_resize_keeps_what_stays_in_place_and_reports_the_rest() {
    let (mut ring, mut storage) = (Ring::new(), [0; 8]);
    fill(&mut ring, &mut storage[..4], "abc");
    ring.resize(4, 8);
    fill(&mut ring, &mut storage, "def");
    assert_eq!(take(&mut ring, &storage, 2), "ab");
    ring.resize(8, 4);
    fill(&mut ring, &mut storage[..4], "g");
    assert_eq!(take(&mut ring, &storage[..4], 9), "!g");
}
