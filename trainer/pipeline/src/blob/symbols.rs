//! Compresses texts into codes of one or two bytes, for symbols that they share.
//!
//! As in FSST, each round spells the texts with the table so far, and joins neighbours that often
//! meet. The rounds are few and a symbol is short, so the time grows in step with the text.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use hcnn::format::CompressedText;

/// The symbols' ends are u16.
const MAX_TABLE_BYTES: usize = u16::MAX as usize;
/// Bounds the work at each character.
const MAX_SYMBOL_BYTES: usize = 96;
const JOINING_ROUNDS: usize = 10;
/// After those, so that the last symbols to come must pay their way too.
const PRUNING_ROUNDS: usize = 3;

/// Texts as a section holds them.
#[derive(Clone, Debug, Default)]
pub struct PackedText {
    short_codes: u8,
    symbols: String,
    symbol_ends: Vec<u8>,
    codes: Vec<u8>,
    ends: Vec<u8>,
}

impl PackedText {
    /// `None` if the table cannot hold even the texts' characters, which takes over 16,000 kinds.
    pub fn new(texts: &[&str]) -> Option<Self> {
        let characters = BTreeSet::from_iter(texts.iter().flat_map(|text| text.chars()));
        let characters = Vec::from_iter(characters.into_iter().map(String::from));
        let room = MAX_TABLE_BYTES.checked_sub(characters.concat().len())?;
        let mut table = Table::new(characters.iter().map(|own| (own.clone(), 0)).collect());
        for round in 0..JOINING_ROUNDS + PRUNING_ROUNDS {
            table = table.improved(texts, room, round < JOINING_ROUNDS);
        }

        let mut packed = Self {
            short_codes: table.short_codes,
            ..Self::default()
        };
        for symbol in &table.symbols {
            packed.symbols.push_str(symbol);
            let end = packed.symbols.len() as u16;
            packed.symbol_ends.extend(end.to_le_bytes());
        }
        for text in texts {
            for number in table.spell(text, usize::MAX) {
                match number.checked_sub(table.short_codes.into()) {
                    None => packed.codes.push(number as u8),
                    Some(n) => (packed.codes).extend([table.short_codes + (n >> 8) as u8, n as u8]),
                }
            }
            let end = packed.codes.len() as u32;
            packed.ends.extend(end.to_le_bytes());
        }
        Some(packed)
    }

    /// The section's body.
    pub fn view(&self) -> CompressedText<'_> {
        CompressedText {
            short_codes: self.short_codes,
            symbols: &self.symbols,
            symbol_ends: &self.symbol_ends,
            codes: &self.codes,
            ends: &self.ends,
        }
    }
}

/// Symbols that can spell the texts, as each character is one.
struct Table {
    /// The most used come first, where the codes are short.
    symbols: Vec<String>,
    short_codes: u8,
    /// A trie: from a node and a byte to the next node, and the symbol that ends there.
    edges: HashMap<(usize, u8), (usize, Option<usize>)>,
}

impl Table {
    /// From each symbol and how often it is likely to be used.
    fn new(uses: BTreeMap<String, usize>) -> Self {
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|own| Reverse(own.1));
        let symbols = Vec::from_iter(uses.into_iter().map(|own| own.0));
        let mut edges = HashMap::new();
        for (number, symbol) in symbols.iter().enumerate() {
            let mut node = 0;
            for (byte, length) in symbol.bytes().zip(1..) {
                let fresh = edges.len() + 1;
                let edge = edges.entry((node, byte)).or_insert((fresh, None));
                edge.1 = edge.1.or((length == symbol.len()).then_some(number));
                node = edge.0;
            }
        }
        // Each first byte that is given up makes 256 long codes.
        let is_enough = |&short: &u8| symbols.len() <= 256 * 256 - 255 * usize::from(short);
        Self {
            short_codes: (0..=u8::MAX).rfind(is_enough).unwrap_or(0),
            symbols,
            edges,
        }
    }

    fn code_bytes(&self, symbol: usize) -> usize {
        1 + usize::from(symbol >= self.short_codes.into())
    }

    /// The symbols of at most `longest` bytes that spell `text` in the fewest bytes of code.
    fn spell(&self, text: &str, longest: usize) -> Vec<usize> {
        // From each byte on: the least that the rest takes, and its first symbol.
        let mut best = vec![(usize::MAX, 0); text.len()];
        for (start, _) in text.char_indices().rev() {
            let mut node = 0;
            for (byte, end) in text[start..].bytes().take(longest).zip(start + 1..) {
                let Some(&(next, symbol)) = self.edges.get(&(node, byte)) else {
                    break;
                };
                node = next;
                if let Some(symbol) = symbol {
                    let bytes = self.code_bytes(symbol) + best.get(end).map_or(0, |own| own.0);
                    best[start] = best[start].min((bytes, symbol));
                }
            }
        }
        let (mut spelling, mut start) = (Vec::new(), 0);
        while let Some(&(_, symbol)) = best.get(start) {
            spelling.push(symbol);
            start += self.symbols[symbol].len();
        }
        spelling
    }

    /// The characters, and the symbols that save most within `room`: of its own and, if it `joins`,
    /// of their pairs.
    fn improved(&self, texts: &[&str], mut room: usize, joins: bool) -> Self {
        let (mut uses, mut pairs) = (vec![0; self.symbols.len()], BTreeMap::new());
        for text in texts {
            let spelling = self.spell(text, usize::MAX);
            spelling.iter().for_each(|&symbol| uses[symbol] += 1);
            for pair in spelling.windows(2).filter(|_| joins) {
                *pairs.entry([pair[0], pair[1]]).or_insert(0) += 1;
            }
        }
        let mut ranked = uses.clone();
        ranked.sort_unstable_by_key(|&uses| Reverse(uses));
        let most_for_long = ranked.get(usize::from(self.short_codes)).map_or(0, |&n| n);
        // The bytes of code that a symbol saves over its `parts`, less its place in the table.
        let gain = |symbol: &str, uses: usize, parts: &[usize]| {
            let apart: usize = parts.iter().map(|&part| self.code_bytes(part)).sum();
            // While symbols grow, hope for a short code: a long one for two short ones gains nothing,
            // but may be the step to a longer symbol.
            let joined = 1 + usize::from(!joins && uses <= most_for_long);
            (uses * (apart - joined)).saturating_sub(symbol.len() + 2)
        };

        let (mut kept, mut candidates) = (BTreeMap::new(), Vec::new());
        for (symbol, uses) in self.symbols.iter().cloned().zip(uses) {
            if symbol.chars().count() == 1 {
                kept.insert(symbol, uses);
            } else {
                let parts = self.spell(&symbol, symbol.len() - 1);
                candidates.push((gain(&symbol, uses, &parts), symbol, uses));
            }
        }
        for (parts, uses) in pairs {
            let symbol = parts.map(|part| &*self.symbols[part]).concat();
            if symbol.len() <= MAX_SYMBOL_BYTES {
                candidates.push((gain(&symbol, uses, &parts), symbol, uses));
            }
        }
        candidates.retain(|own| own.0 > 0);
        candidates.sort_by_key(|own| Reverse(own.0));
        for (_, symbol, uses) in candidates {
            if symbol.len() <= room {
                room -= symbol.len();
                *kept.entry(symbol).or_insert(0) += uses;
            }
        }
        Self::new(kept)
    }
}
