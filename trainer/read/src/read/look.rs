//! Turns formatted text into plain text that says the same: "£12¹" is not £121.

/// Adobe's Symbol encoding from 0x20 to 0x7e, and from 0xa0 to 0xe5. The rest are parts of brackets.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…│─↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
];

/// The signs of Wingdings that carry a meaning. Its others serve as bullets.
const WINGDINGS: (&[u8], &str) = (
    b" ()*JL\xdf\xe0\xe7\xe8\xfb\xfc\xfd\xfe\xa8",
    " ☎✆✉☺☹←→←→✗✓☒☑☐",
);

/// Raised letters that belong to their number, as in 1st.
const ORDINALS: [&str; 12] = [
    "st", "nd", "rd", "th", "er", "re", "e", "ème", "º", "ª", "am", "pm",
];

/// Where text lies beside its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shift {
    #[default]
    Level,
    Raised,
    Lowered,
}

impl Shift {
    /// By Office's, OpenDocument's or CSS's word for it, or by a signed offset.
    pub(super) fn named(name: &str) -> Self {
        match name.trim().as_bytes() {
            [b's', b'u', b'p', ..] | [b'1'..=b'9', ..] => Self::Raised,
            [b's', b'u', b'b', ..] | [b'-', ..] => Self::Lowered,
            _ => Self::Level,
        }
    }
}

/// What a font draws for a letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Face {
    #[default]
    Letters,
    Symbol,
    Wingdings,
    /// Some other font of pictures.
    Dingbats,
}

impl Face {
    pub(super) fn named(font: &str) -> Self {
        match font.trim_matches([' ', '"', '\'']).to_lowercase().as_str() {
            "symbol" | "symbolmt" => Self::Symbol,
            "wingdings" | "wingdings-regular" => Self::Wingdings,
            name if name.contains("dings") || name.contains("dingbats") => Self::Dingbats,
            _ => Self::Letters,
        }
    }

    /// Such fonts have their signs at the first 256 codes, and again from U+F000.
    pub(super) fn sign(self, letter: char) -> char {
        let code = match letter {
            '\u{f020}'..='\u{f0ff}' => letter as u8,
            ' '..='ÿ' if self != Self::Letters && !letter.is_whitespace() => letter as u8,
            _ => return letter,
        };
        let sign = match (self, usize::from(code)) {
            (Self::Symbol, code @ ..0xa0) => SYMBOL[0].chars().nth(code - 0x20),
            (Self::Symbol, code) => SYMBOL[1].chars().nth(code - 0xa0),
            (Self::Wingdings, _) => (WINGDINGS.0.iter().zip(WINGDINGS.1.chars()))
                .find_map(|(&own, sign)| (own == code).then_some(sign)),
            _ => None,
        };
        sign.unwrap_or('•')
    }
}

/// The formatting of a run of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Look {
    pub is_bold: bool,
    pub is_struck: bool,
    pub shift: Shift,
    pub face: Face,
}

impl Look {
    /// What to write for `text`, after the text `before` it.
    pub(super) fn plain(self, before: &str, text: &str) -> String {
        let signs = text.chars().map(|letter| self.face.sign(letter));
        let (forms, mark) = match self.shift {
            _ if self.is_struck => return String::new(),
            Shift::Level => {
                // Struck-out words may have stood between two spaces.
                let is_doubled = before.ends_with(' ') && text.starts_with(' ');
                return signs.skip(is_doubled.into()).collect();
            }
            Shift::Raised => ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", "^"),
            Shift::Lowered => ("₀₁₂₃₄₅₆₇₈₉₊₋₋", "_"),
        };
        let small = signs.map(|sign| {
            let mut pairs = "0123456789+-−".chars().zip(forms.chars());
            pairs.find(|own| own.0 == sign).map_or(sign, |own| own.1)
        });
        let would_join = before.ends_with(|c: char| c.is_ascii_digit())
            && text.starts_with(char::is_alphabetic)
            && !ORDINALS.contains(
                &text
                    .trim_end_matches([' ', '.', ','])
                    .to_lowercase()
                    .as_str(),
            );
        mark.chars().filter(|_| would_join).chain(small).collect()
    }
}
