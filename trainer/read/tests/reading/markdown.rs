use crate::*;

pub const GROUPED: &str = "---\ntitle: FAQ\n---\n# Questions?\n\n## Contents\n\n- [a](#a)\n- [b](#b)\n\n\
    ## Visiting\n\n### When is the *café* open? {#hours}\n\nNine.\n\n#### In winter\n\nTen.\n\n---\n\n\
    ### My card was declined\n\n```sh\n# why?\n```\n\n## Licence\n\nMIT\n";

#[test]
fn groups_and_contents_are_not_questions() {
    let data = read("FAQ.md", GROUPED);
    assert_eq!(
        pairs(&data),
        [
            "When is the café open? > hours = Nine.\n\n#### In winter\n\nTen.",
            "My card was declined > ```sh\n# why?\n```"
        ]
    );
    assert_eq!(lines(&data), [13, 23]);
    assert_eq!(
        data.notes,
        ["FAQ.md: left out text that answers no question at lines 1, 6, 29"]
    );
}

#[test]
fn headings_may_be_html_or_underlined() {
    let file = "<h3 name=\"f\">\nIs <code>-f</code> R&amp;D?\n</h3>\n\nYes.\n\n<!-- <h3>Old?</h3> -->\n\n\
        Why?\n----\nBecause.\n\n<details>\n<summary>How?</summary>\n\nSo.\n</details>\n";
    assert_reads(
        "a.md",
        file.replace('\n', "\r\n"),
        &["Is -f R&D? > f = Yes.", "Why? > Because.", "How? > So."],
    );
}

#[test]
fn without_question_marks_the_innermost_headings_ask() {
    assert_reads(
        "a.md",
        "# Help\n## Hours\nNine.\n##\u{a0}Prices\nFree.\n",
        &["Hours > Nine.", "Prices > Free."],
    );
}

#[test]
fn a_question_needs_an_answer() {
    assert_refuses(
        "a.md",
        "## When?\n\n## Why?\nBecause.\n",
        &["a.md:1", "no answer"],
    );
    assert_refuses(
        "a.md",
        "We open at nine.\n",
        &["no question with an answer", "--passages"],
    );
}

#[test]
fn comments_and_link_definitions_are_not_shown() {
    let file = "<!-- draft\n-->\n## [Café][1]?\n\nYes, <!-- ask Bob --> see [it][1], [map][] or [map].\n\n\
        <!--\n## Old?\n\nGone.\n-->\n\nReally. <!--\n## Older?\n-->\n\n\
        ## Code?\n\n- `<!-- a -->`\n\n[//]: # (one)\n[//]: # (two)\n\n[1]: http://x\n[map]: m.png\n";
    let data = read("a.md", file);
    assert_eq!(
        pairs(&data),
        [
            "Café? > Yes, see [it](http://x), [map](m.png) or [map](m.png).\n\nReally.",
            "Code? > - `<!-- a -->`"
        ]
    );
    assert_eq!((lines(&data), data.notes), (vec![3, 17], vec![]));
    assert_refuses(
        "a.md",
        "## Why?\nSo.\n<!-- old\n",
        &["a.md:3", "never closed"],
    );
}
