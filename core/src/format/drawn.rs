//! Shared with the example screen's build script, so that the trainer knows its fonts.

use core::ops::RangeInclusive;

/// What the example screen's fonts draw: European Latin, Greek, Cyrillic and common signs.
pub const DRAWN: &[RangeInclusive<char>] = &[
    ' '..='~',
    '\u{a0}'..='ſ',
    'Ș'..='ț',
    'Ά'..='Ά',
    'Έ'..='Ί',
    'Ό'..='Ό',
    'Ύ'..='Ρ',
    'Σ'..='ώ',
    'Ѐ'..='џ',
    'Ґ'..='ґ',
    '\u{2010}'..='…',
    '\u{202f}'..='\u{202f}',
    '⁰'..='⁰',
    '⁴'..='⁹',
    '₂'..='₃',
    '€'..='€',
    '™'..='™',
    '←'..='↓',
    '−'..='−',
];
