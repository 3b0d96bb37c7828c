//! The section for small talk and for two questions in one. Its lists are model-written.

use std::collections::BTreeMap;

use hcnn::format::SmallTalk;

use super::phrases::{keys, misspelt_keys, to_bytes};
use crate::blob::{PackedStrings, Sections};
use crate::content::{Content, Kind};
use crate::read::script::Script;
use crate::words::listed_parts;

const LISTS: &str = include_str!("small_talk.txt");

/// In place of a reply's text: there is to be none.
const OFF: [&str; 3] = ["(off)", "off", "(decline)"];

fn list(code: &str, name: &str) -> Vec<&'static str> {
    listed_parts(LISTS, code, name).next().unwrap_or_default()
}

/// The place of a kind's reply among [`SmallTalk::LABELS`].
fn place(kind: u16) -> usize {
    usize::from(kind - 1).min(SmallTalk::LABELS.len() - 1)
}

/// The codes of the phrases of `languages`, less those whose reply `is_off`.
fn phrases(languages: &[&str], splits: bool, is_off: impl Fn(usize) -> bool) -> Vec<u8> {
    let mut codes = BTreeMap::<u32, u16>::new();
    let spoken = languages
        .iter()
        .zip(0..)
        .map(|(&code, at)| (code, SmallTalk::FIRST_LANGUAGE << at));
    // Visitors say "thanks" anywhere.
    for (code, bit) in spoken.chain([(Script::USUAL_LANGUAGE, 0)]) {
        for (heard, kind) in list(code, "hears")
            .into_iter()
            .zip(1..)
            .filter(|own| !is_off(place(own.1)))
        {
            for key in keys(heard).chain(misspelt_keys(heard)) {
                let own = codes.entry(key).or_default();
                *own |= bit | if *own & SmallTalk::KIND == 0 { kind } else { 0 };
            }
        }
        let joins = list(code, "joins")
            .into_iter()
            .zip([SmallTalk::JOINS, SmallTalk::ASKS]);
        let fillers = list(code, "fillers").into_iter().zip([SmallTalk::FILLER]);
        for (list, flag) in fillers.chain(joins.filter(|_| splits && bit != 0)) {
            keys(list).for_each(|key| *codes.entry(key).or_default() |= flag);
        }
        // The longest phrase is the one that counts, so "can you" must ask as "can" does.
        let asking = Vec::from_iter(list(code, "joins").into_iter().skip(1).flat_map(keys));
        for phrase in [list(code, "fillers"), list(code, "hears")]
            .concat()
            .into_iter()
            .flat_map(|own| own.split(','))
        {
            let asks = phrase
                .split(' ')
                .take(1)
                .flat_map(keys)
                .any(|own| asking.contains(&own));
            for key in keys(phrase).filter(|_| asks && splits && bit != 0) {
                codes.entry(key).and_modify(|own| *own |= SmallTalk::ASKS);
            }
        }
    }
    to_bytes(&codes)
}

pub(super) fn section(content: &Content) -> Sections {
    let (languages, script) = (content.spoken(), &content.script);
    let worded = |place: usize| {
        script
            .small_talk
            .iter()
            .filter(move |own| own.label == SmallTalk::LABELS[place])
    };
    let is_off = |place| worded(place).any(|own| OFF.contains(&&*own.text.to_lowercase()));
    // A passage model's best sentence is for the whole question.
    let splits = content.kind() == Kind::Answers;
    let all = SmallTalk {
        phrases: &phrases(&languages, splits, |_| false),
        ..SmallTalk::default()
    };

    // How many of each answer's texts are each kind of small talk.
    let mut owners = [const { BTreeMap::<Option<usize>, usize>::new() }; SmallTalk::LABELS.len()];
    let labels = content
        .answers
        .iter()
        .enumerate()
        .filter(|own| own.1.text.is_some())
        .map(|own| (Some(own.0), &own.1.label));
    for (answer, text) in content
        .questions
        .iter()
        .map(|own| (own.answer, &own.text))
        .chain(labels)
    {
        let is_short =
            text.len() <= hcnn::conversation::MAX_QUESTION && content.table_of(answer).is_none();
        if let Some((kind, _)) = is_short.then(|| all.read(text.as_bytes())).flatten() {
            *owners[place(kind)].entry(answer).or_default() += 1;
        }
    }
    let owners = owners.map(|own| own.into_iter().max_by_key(|own| own.1).map(|own| own.0));

    let replies = languages.iter().enumerate().flat_map(|(at, &code)| {
        (0..SmallTalk::LABELS.len()).map(move |place| {
            let own = |code: &str| {
                worded(place)
                    .find(|own| own.language == code)
                    .map(|own| &*own.text)
            };
            // The keeper's words may hold a number to ring, which a built-in translation would lose.
            let own = own(if at == 0 { script.own_language() } else { code })
                .or(own(script.own_language()));
            own.or(list(code, "replies").get(place).copied())
                .unwrap_or(list(Script::USUAL_LANGUAGE, "replies")[place])
        })
    });
    let replies = PackedStrings::new(replies);
    Sections::of(&SmallTalk {
        phrases: &phrases(&languages, splits, is_off),
        strings: replies.view().strings,
        ends: replies.view().ends,
        answers: std::array::from_fn(|place| match owners[place] {
            Some(own) => own.map_or(u16::MAX, |own| own as u16),
            None => SmallTalk::FIRST + place as u16,
        }),
    })
}
