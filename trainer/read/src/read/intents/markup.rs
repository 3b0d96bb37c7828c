//! Takes the marks of entities and slots out of an example, and keeps its words.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup {
    Plain,
    /// `[words](entity)`, `[words]{"entity": …}` and `[words][{…}, {…}]`.
    Rasa,
    /// `[slot](words)` and `[slot:entity]`.
    Snips,
    /// `{entity = words}`, which may nest. A pattern has `{entity}`, `[optional]` and `(one|other)`.
    Luis,
    /// `{slot}` and `{words|slot}`.
    Alexa,
}

impl Markup {
    /// The words of `example`, and whether a slot had none, so that its name is among them.
    pub(super) fn removed(self, example: &str) -> (String, bool) {
        match self {
            Self::Plain => (example.into(), false),
            Self::Rasa | Self::Snips => self.without_brackets(example),
            Self::Luis | Self::Alexa => self.without_braces(example),
        }
    }

    fn without_brackets(self, example: &str) -> (String, bool) {
        let (mut plain, mut rest, mut is_bare) = (String::new(), example, false);
        while let Some((before, after)) = rest.split_once(']') {
            let closer = match after.as_bytes() {
                [b'(', ..] => Some(')'),
                [b'{', ..] => Some('}'),
                [b'[', b'{', ..] => Some(']'),
                _ => None,
            };
            match (before.rsplit_once('['), closer) {
                (Some((lead, first)), Some(closer)) => {
                    let Some((second, tail)) = after[1..].split_once(closer) else {
                        break;
                    };
                    plain.extend([lead, if self == Self::Rasa { first } else { second }]);
                    rest = tail;
                    continue;
                }
                (Some((lead, slot)), None) if self == Self::Snips => {
                    plain.extend([lead, &slot_words(slot)]);
                    is_bare = true;
                }
                _ => plain.extend([before, "]"]),
            }
            rest = after;
        }
        (plain + rest, is_bare)
    }

    fn without_braces(self, example: &str) -> (String, bool) {
        // Where each open brace or bracket began in `plain`, and whether its words have been found.
        let (mut plain, mut open, mut is_bare) = (String::new(), Vec::new(), false);
        let (mut letters, is_luis) = (example.chars(), self == Self::Luis);
        let has_choice = is_luis && example.contains('|');
        while let Some(letter) = letters.next() {
            match (letter, open.last_mut()) {
                ('\\', _) if is_luis => plain.extend(letters.next()),
                ('{', _) => open.push((plain.len(), false)),
                ('(', _) if has_choice => open.push((plain.len(), true)),
                ('[' | ']' | '^', _) if is_luis => {}
                ('=', Some((start, has_words @ false))) if is_luis => {
                    plain.truncate(*start);
                    *has_words = true;
                }
                ('|', Some(_)) => {
                    letters.find(|own| matches!(own, '}' | ')'));
                    open.pop();
                }
                ('}', Some(&mut (start, false))) => {
                    let slot = plain.split_off(start);
                    plain += &slot_words(&slot);
                    // Whatever is around it is no name, and is not read again.
                    (open, is_bare) = (Vec::new(), true);
                }
                ('}', Some(_)) => _ = open.pop(),
                (')', Some(_)) if has_choice => _ = open.pop(),
                ('}', None) => {}
                _ => plain.push(letter),
            }
        }
        (plain, is_bare)
    }
}

/// A slot's name, without its role or type.
fn slot_words(slot: &str) -> String {
    let name = slot.split(':').next().unwrap_or(slot);
    name.trim_start_matches('@').replace('_', " ")
}

/// Whether a response has `{name}` or `$name`, which its service would fill in.
pub(super) fn has_placeholder(response: &str) -> bool {
    let is_name = |rest: &str| rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let mut after_braces = response.split('{').skip(1);
    after_braces.any(|rest| is_name(rest.trim_start()) && rest.contains('}'))
        || response.split('$').skip(1).any(is_name)
}
