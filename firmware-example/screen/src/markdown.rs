//! Reads an answer's simple Markdown as styled letters. A mark that is not closed stays text.

/// A span may have this many characters, so that unclosed marks take no long time.
const LONGEST_SPAN: usize = 300;

/// What there is to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    /// A character, and whether it is bold.
    Letter(char, bool),
    /// A space, after which the paragraph's later lines start.
    Indent,
}

/// The pieces of a text.
pub struct Markdown<I> {
    text: I,
    previous: char,
    /// What is to come before more of the text.
    inserted: core::str::Chars<'static>,
    is_bold: bool,
    is_heading: bool,
    /// Whether the next space ends a list's mark.
    is_item: bool,
    is_fenced: bool,
    is_code: bool,
    /// The mark that ends the emphasis, which is shown bold.
    closer: Option<&'static str>,
    /// Within a link's words, whether its address is to be shown.
    link: Option<bool>,
}

/// What follows `start`, if `text` has it.
fn after<I: Iterator<Item = char> + Clone>(text: &I, start: &str) -> Option<I> {
    let mut rest = text.clone();
    start
        .chars()
        .all(|own| rest.next() == Some(own))
        .then_some(rest)
}

/// What follows the first `end` in this line, where the characters on either side of it `fit`.
fn beyond<I: Iterator<Item = char> + Clone>(
    text: &I,
    end: &str,
    fit: fn(char, char) -> bool,
) -> Option<I> {
    let (mut text, mut before) = (text.clone(), ' ');
    for _ in 0..LONGEST_SPAN {
        let found =
            after(&text, end).filter(|rest| fit(before, rest.clone().next().unwrap_or(' ')));
        if found.is_some() {
            return found;
        }
        before = text.next().filter(|&own| own != '\n')?;
    }
    None
}

/// What follows the scheme of a link's `target`, if a visitor could type it elsewhere.
fn address<I: Iterator<Item = char> + Clone>(target: &I) -> Option<I> {
    let schemes = ["(https://", "(http://", "(mailto:", "(tel:"];
    schemes.iter().find_map(|own| after(target, own))
}

/// Near enough to Unicode's rule, whose tables would take a kilobyte or two.
fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '*' | '_' | 'À'..='ӿ')
}

impl<I: Iterator<Item = char> + Clone> Markdown<I> {
    /// With `is_bold`, all of it is.
    pub fn new(text: I, is_bold: bool) -> Self {
        Self {
            text,
            previous: '\n',
            inserted: "".chars(),
            is_bold,
            is_heading: false,
            is_item: false,
            is_fenced: false,
            is_code: false,
            closer: None,
            link: None,
        }
    }

    /// Passes over fences, tables' rules and the marks of headings and lists.
    fn start_line(&mut self) {
        (self.is_heading, self.is_item, self.closer, self.link) = (false, false, None, None);
        loop {
            let line = || self.text.clone().take_while(|&own| own != '\n');
            let is_rule = line().all(|own| "|-: \r".contains(own))
                && ['|', '-'].iter().all(|&mark| line().any(|own| own == mark));
            let is_fence = after(&self.text, "```").is_some()
                && line().skip_while(|&own| own == '`').all(|own| own != '`');
            if !is_fence && !is_rule {
                break;
            }
            self.is_fenced ^= is_fence;
            self.text.find(|&own| own == '\n');
        }
        self.is_code = self.is_fenced;
        let mut rest = self.text.clone();
        match rest.find(|&own| own != ' ').filter(|_| !self.is_fenced) {
            Some('#') if rest.find(|&own| own != '#') == Some(' ') => {
                (self.is_heading, self.text) = (true, rest);
            }
            Some('-' | '*' | '+' | '•') if after(&rest, " ").is_some() => {
                (self.is_item, self.inserted, self.text) = (true, "•".chars(), rest);
            }
            Some('0'..='9') => {
                let mark = rest.find(|own| !own.is_ascii_digit());
                self.is_item = matches!((mark, rest.next()), (Some('.' | ')'), Some(' ')));
            }
            _ => {}
        }
    }

    /// What follows a mark that opens or closes a span here, once that is done.
    fn take_mark(&mut self, first: char) -> Option<I> {
        let (text, any) = (&self.text, |_, _| true);
        match first {
            '`' if !self.is_fenced => {
                let rest = after(text, "`")
                    .filter(|rest| self.is_code || beyond(rest, "`", any).is_some())?;
                self.is_code ^= true;
                Some(rest)
            }
            _ if self.is_code => None,
            '!' | '[' if self.link.is_none() => {
                let words = after(text, if first == '!' { "![" } else { "[" })?;
                let target = beyond(&words, "]", any)?;
                beyond(&after(&target, "(")?, ")", any)?;
                let is_repeated = address(&target).is_some_and(|address| {
                    let address = address.take_while(|&own| own != ')');
                    let shown = words.clone().take_while(|&own| own != ']');
                    address.eq(beyond(&shown, "://", any).unwrap_or(shown))
                });
                self.link = Some(first == '[' && !is_repeated);
                Some(words)
            }
            ']' => {
                let (is_shown, target) = (self.link.take()?, after(text, "]")?);
                let address = address(&target).filter(|_| is_shown);
                self.inserted = if address.is_some() { " (" } else { "" }.chars();
                address.or_else(|| beyond(&target, ")", any))
            }
            '*' | '_' if let Some(closer) = self.closer => {
                let rest = after(text, closer).filter(|_| self.previous != ' ')?;
                let ends = closer.len() > 1 || !rest.clone().next().is_some_and(is_in_word);
                self.closer.take_if(|_| ends).and(Some(rest))
            }
            '*' | '_' => ["***", "**", "*", "_"].into_iter().find_map(|mark| {
                let rest = after(text, mark).filter(|rest| after(rest, " ").is_none())?;
                match mark.len() {
                    1 if is_in_word(self.previous) => None,
                    1 => beyond(&rest, mark, |before, next| {
                        before != ' ' && !is_in_word(next)
                    }),
                    _ => beyond(&rest, mark, |before, _| before != ' '),
                }?;
                self.closer = Some(mark);
                Some(rest)
            }),
            _ => None,
        }
    }

    fn next_character(&mut self) -> Option<char> {
        if self.previous == '\n' {
            self.start_line();
        }
        loop {
            if let Some(inserted) = self.inserted.next() {
                return Some(inserted);
            }
            let mut rest = self.text.clone();
            let first = rest.next()?;
            if let Some(rest) = self.take_mark(first) {
                self.text = rest;
                continue;
            }
            let is_escape = first == '\\'
                && !self.is_code
                && rest
                    .clone()
                    .next()
                    .is_some_and(|own| "*_`[]!#|".contains(own));
            self.text = rest;
            return if is_escape {
                self.text.next()
            } else {
                Some(first)
            };
        }
    }
}

impl<I: Iterator<Item = char> + Clone> Iterator for Markdown<I> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        self.previous = self.next_character()?;
        Some(match self.previous {
            ' ' if core::mem::take(&mut self.is_item) => Piece::Indent,
            letter => Piece::Letter(
                letter,
                self.is_bold || self.is_heading || self.closer.is_some(),
            ),
        })
    }
}
