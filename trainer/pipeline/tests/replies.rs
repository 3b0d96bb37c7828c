//! The forms that a language model's reply takes.

use hcnn_pipeline::suggest::reply::lists;

fn questions(reply: &str, is_cut: bool) -> Vec<String> {
    let lists = lists(reply, Some(is_cut)).into_iter();
    lists.flat_map(|list| list.questions).collect()
}

#[test]
fn a_list_is_found_in_any_form() {
    for reply in [
        r#"{"questions": ["où est-ce?", "2.5 kg bag"]}"#,
        r#"["o\u00f9 est-ce?" "2.5 kg bag",]"#,
        r#"{"reasoning": "so", "asked_as": ["old"], "questions": ["1. où est-ce?", "2.5 kg bag"]}"#,
        r#"[{"question": "où est-ce?", "answer": "Here."}, {"question": "2.5 kg bag"}]"#,
        "Sure!\n```json\n{\"questions\": [\n\"où est-ce?\",\n\"2.5 kg bag\"\n]}\n```\nAny more?",
        "Here you are:\n\n1. où est-ce?\n2) \"2.5 kg bag\"\n\nShall I go on?",
        "**Questions:**\n* **où est-ce?**\n• 2.5 kg bag\n- Longer ones:\n- ...",
        "Q1: où est-ce?\nA: Here.\nQ2: 2.5 kg bag",
        "Of course.\n\noù est-ce?\n2.5 kg bag\n\nI hope that helps.",
        "Of course\n```\noù est-ce?\n2.5 kg bag\n```\n- a remark",
        "<think>\n- not this\n[\"nor this\"]</think>\n- où est-ce?\n- 2.5 kg bag",
        "- not this</think>- où est-ce?\n- 2.5 kg bag",
        "[THINK]- no[/THINK][\"où est-ce?\", \"a\\u001b[2J\", \"\", \"2.5 kg bag\"]",
    ] {
        assert_eq!(
            questions(reply, false),
            ["où est-ce?", "2.5 kg bag"],
            "{reply}"
        );
    }
}

#[test]
fn a_question_may_be_about_json() {
    let found = questions("- what is [\"a\n- and {\"b\": 1}?", false);
    assert_eq!(found, ["what is [\"a", "and {\"b\": 1}?"]);
}

#[test]
fn a_cut_costs_only_the_question_that_it_falls_in() {
    for reply in [
        r#"{"questions": ["one", "two?", "thr"#,
        r#"{"questions": ["one", "two?""#,
        r#"{"questions": [{"question": "one"}, {"question": "two?"}, {"ques"#,
        "1. one\n2. two?\n3. thr",
        "1. one\n2. two?",
    ] {
        assert_eq!(questions(reply, true), ["one", "two?"], "{reply}");
    }
}

#[test]
fn prose_and_reasoning_are_no_questions() {
    for reply in [
        "",
        "I'm sorry, but I can't help with that.",
        "I cannot do that.\nPlease ask something else.",
        "<think>\n1. perhaps this?\n2. or this?",
        r#"{"error": "no"}"#,
        &format!("- {}?", "word ".repeat(70)),
        &"[{".repeat(50_000),
    ] {
        assert_eq!(questions(reply, false), [""; 0], "{reply}");
    }
}

#[test]
fn each_list_goes_with_its_id() {
    for reply in [
        "Sure:\n```\n@A\n- one\n- two\n\n@B\n- three\n- four\nEND\n```\n- Anything else?",
        "### 1. **@A** (hours)\n1. one\n2. two\n\n---\n### 2. **@B**\n1. three\n2. four\n**END**",
        "@A\n\none\ntwo\n\n@B\n\nthree\nfour\n\nEND",
        "```\n@A\n- one\n- two\nEND\n```\nPart 2:\n```\n@B\n- three\n- four\n```",
        "@A\n```\none\ntwo\n```\n@B\n```\nthree\nfour\n```",
        "| @A | one |\n| @A | two |\n| @B | three |\n| @B | four |\nEND",
        r#"{"@A": ["one", "two"], "@B": {"questions": ["three", "four"]}}"#,
        r#"[{"id": "@A", "questions": ["one", "two"]}, {"questions": ["three", "four"], "id": "@B"}]"#,
        "@A\n[\"one\", \"two\"]\n@B\n[\"three\", \"four\"]",
    ] {
        let reply = (reply.replace("@A", "faq-0123456789")).replace("@B", "FAQ-ABCDEF0123");
        let found = lists(&reply, None).into_iter();
        let found =
            found.filter_map(|list| Some((list.id?, list.questions.join(" "), list.is_cut)));
        let expected = [
            ("faq-0123456789", "one two"),
            ("faq-abcdef0123", "three four"),
        ];
        let expected = expected.map(|(id, questions)| (id.into(), questions.into(), false));
        assert_eq!(found.collect::<Vec<_>>(), expected, "{reply}");
    }
}
