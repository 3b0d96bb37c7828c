//! Whatever a model replies, its questions are plain text, and the sheet reads back whole.
#![no_main]

use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::message::plain;
use hcnn_pipeline::read::{ReadOptions, Source, read_bytes};
use hcnn_pipeline::suggest::reply::{MAX_QUESTION_CHARS, lists};
use hcnn_pipeline::suggest::{Earlier, Suggestions, examples};

const FAQ: &[u8] = b"question,answer\nWhen do you open?,At nine.\nCan my dog come?,No.\n";

libfuzzer_sys::fuzz_target!(|reply: &str| {
    for is_cut in [None, Some(false), Some(true)] {
        for question in lists(reply, is_cut).iter().flat_map(|list| &list.questions) {
            assert!((1..=MAX_QUESTION_CHARS).contains(&question.chars().count()));
            assert_eq!(*question, plain(question));
        }
    }

    let options = ReadOptions::default();
    let data = read_bytes("faq.csv", FAQ, &options).unwrap();
    let content = Content::new(None, &data, None, &Silent).unwrap();
    let mut suggestions = Suggestions::open(&content, 10, &Earlier::default(), &Silent).unwrap();
    // A fuzzer would not find an id, so @0, @1 and @2 stand for them.
    let (prompt, mut reply) = (suggestions.parts().concat(), reply.to_owned());
    for (number, (at, _)) in prompt.match_indices("faq-").enumerate() {
        let id = prompt[at..].split('"').next().unwrap();
        reply = reply.replace(&format!("@{number}"), id);
    }
    let reply = Source::new("reply.txt", reply.as_bytes()).unwrap();
    if suggestions.read_reply(&reply, &Silent).is_ok() && suggestions.rows() > 0 {
        let sheet = String::from_utf8(suggestions.sheet().unwrap()).unwrap();
        for cell in sheet.split(['\n', ',', ';']) {
            let start = cell.trim_start_matches([' ', '"']);
            assert!(!start.starts_with(['=', '+', '-', '@']));
        }
        let data = read_bytes("suggested.csv", sheet.as_bytes(), &options).unwrap();
        assert_eq!(examples(&content, &data, &Silent).len(), suggestions.rows());
    }
});
