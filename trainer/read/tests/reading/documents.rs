//! FAQs in plain text, web pages and Word documents, and workbooks that are not .xlsx.

use crate::*;

const PAIRS: &[&str] = &[
    "When is the café open? > At nine.",
    "I lost my ticket > Ask us.",
];

#[test]
fn questions_may_be_marked_bold_or_in_a_table() {
    for (name, file) in [
        (
            "a.txt",
            "FAQ\n\nQ: When is the café open?\nA: At nine.\n=====\nq: I lost my ticket\n\na:\nAsk us.\n",
        ),
        (
            "a.txt",
            "Q1. When is the café open?\nQ2. I lost my ticket\n\nBelow:\n\nQ1. When is the café open?\nA. At nine.\n\nPaying\n\nQ2. I lost my ticket\nAsk us.",
        ),
        (
            "a.txt",
            "Frage: When is the\ncafé open?\nAntwort: At nine.\nQuestion 2: I lost my ticket A: Ask us.\n",
        ),
        (
            "a.md",
            "# Help\n## Visits\n**1. When is the café open**?\nAt nine.\n\n**Paying**\n\n__2. I lost my ticket__\n\nAsk us.\n",
        ),
        (
            "a.md",
            "- **Q: When is the café open?** At nine.\n- **Q:** I lost my ticket\n\n  **A**: Ask us.\n",
        ),
        (
            "a.md",
            "### Q: When is the café open?\n### A: At nine.\n### Q: I lost my ticket\n> **A:** Ask us.\n",
        ),
        (
            "a.md",
            "| Question | Answer |\n|---|---|\n| When is the café open? | At nine. |\n| I lost my ticket | Ask us. |\n\nBye.\n",
        ),
        (
            "a.mdx",
            "import X from 'x';\n\n{/* ## Old? */}\n<AccordionGroup>\n  <Accordion\n title=\"When is the café open?\" icon={<A/>}>\n    \
             At nine.\n  </Accordion>\n  <Accordion title='I lost my ticket'>Ask us.</Accordion>\n</AccordionGroup>\n",
        ),
    ] {
        assert_reads_however_saved(name, file, PAIRS);
    }
    let list = "Who?\nWhy?\nHow?\n\nPaying\n\nWhen?\nWhere?\nWhat?\n";
    assert_refuses("a.txt", list, &["no question with an answer"]);
    let points = "**Who?**\n- **All of us**\n- Me\n";
    assert_reads("a.md", points, &["Who? > - **All of us**\n- Me"]);
    let plain = "Help\n\nWhen?\n-----\nAt nine.\n\nWhere?\n\nUpstairs.\n";
    assert_reads("a.txt", plain, &["When? > At nine.", "Where? > Upstairs."]);
    assert_refuses(
        "a.txt",
        "Q: When?\nQ: Where?\nA: Up.\n",
        &["a.txt:1", "no answer"],
    );
    assert_reads(
        "a.txt",
        "Question:\tAnswer:\nQ: When?\tNine\n",
        &["Q: When? > Nine"],
    );
}

#[test]
fn a_few_lines_that_look_like_questions_stay_in_their_answers() {
    let answer =
        "**Why not?** So.\n\n- Q1: January\n\nReally?\n\n**Note the time**\n\nA. Lee knows.";
    let file = format!("## When?\n{answer}\n## Where?\nC:\\here\n### Windows\nA\n### Mac\nB\n");
    let expected = [
        &format!("When? > {answer}"),
        "Where? > C:\\here\n### Windows\nA\n### Mac\nB",
    ];
    assert_reads("a.md", file, &expected);
}

#[test]
fn a_web_page_loses_all_but_its_questions_and_answers() {
    for body in [
        "<details><summary><h3>When is the caf&eacute; open?</h3></summary>At <b>nine</b>.</details>\
         <DETAILS><SUMMARY>I lost my ticket</SUMMARY><P>Ask\n us.</DETAILS>",
        "<dl><dt>When is the café open?<dd>At nine.<dt>I lost my ticket<dd><p>Ask us.</dl>",
        "<div><h2><button>When is the café open?<i aria-hidden=true>v</i></button></h2><p>At nine.\
         <p><a href=#top>Back to top</a><h2>I lost my ticket</h2>Ask us.</div>",
        "<ul><li><strong>When is the café open?</strong><br>At nine.<li><b>I lost my ticket</b><p>Ask us.</ul>",
        "<table><tr><td>When is the café open?<td>At nine.<tr><td>I lost my ticket<td>Ask us.</table>",
        r#"<script type="application/ld+json">{"@graph": [{"mainEntity": [
         {"name": "When is the café open?", "acceptedAnswer": {"text": "<p>At nine.</p>"}},
         {"name": "I lost my ticket", "acceptedAnswer": {"text": "Ask us."}}]}]}</script>"#,
    ] {
        let page = format!(
            "<!DOCTYPE html><title>Why?</title><script>a = '<h2>How?</h2>'</script>\n\
             <nav><h2>Lost?</h2>Home</nav><h1>Help</h1>\n{body}<p>Our offers<footer>Ltd</footer>"
        );
        assert_reads_however_saved("a.html", &page, PAIRS);
        assert_reads("stdin", &page, PAIRS);
    }
    let boxes = "<main><div><div>When? +</div><div><p>So:<ol><li>Ring<li>Wait</ol></div></div>\n\
        <div><div>Where?</div><p>Up.</div><p>Offers</main>More?<p>No.";
    let data = read("a.htm", boxes);
    assert_eq!(
        pairs(&data),
        ["When? > So:\n\n1. Ring\n2. Wait", "Where? > Up."]
    );
    assert_eq!(lines(&data), [1, 2]);
}

/// A Word document of these paragraphs and tables.
pub fn word(body: &str) -> Vec<u8> {
    zipped(&[
        (
            "word/styles.xml",
            r#"<w:styles><w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>
            <w:style w:styleId="Own"><w:basedOn w:val="Titre2"/></w:style>
            <w:style w:styleId="TM1"><w:name w:val="toc 1"/></w:style></w:styles>"#,
        ),
        (
            "word/numbering.xml",
            r#"<w:numbering><w:abstractNum w:abstractNumId="3"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl>
            </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="3"/></w:num></w:numbering>"#,
        ),
        (
            "word/document.xml",
            &format!("<w:document><w:body>{body}</w:body></w:document>"),
        ),
    ])
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
}

#[test]
fn a_word_document_asks_by_style_by_bold_or_in_a_table() {
    let rows = [
        ["When is the caf&#233; open?", "At nine."],
        ["I lost my ticket", "Ask us."],
    ];
    let styled = |[question, answer]: [&str; 2]| {
        paragraph(r#"<w:pStyle w:val="Own"/>"#, question)
            + &paragraph("<w:rPr><w:b/></w:rPr>", answer)
    };
    let bold = |[question, answer]: [&str; 2]| {
        let question = question.replacen(' ', "</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t> ", 1);
        format!(
            "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{question}</w:t><w:br/></w:r><w:del><w:r><w:t>Old</w:t></w:r></w:del>\
             <w:r><w:rPr><w:b w:val=\"0\"/></w:rPr><w:t>{answer}</w:t></w:r></w:p>"
        )
    };
    let row = |cells: [&str; 2]| {
        let cells = cells.map(|own| format!("<w:tc>{}</w:tc>", paragraph("", own)));
        format!("<w:tr>{}</w:tr>", cells.concat())
    };
    let contents = paragraph(r#"<w:pStyle w:val="TM1"/>"#, "Who?") + &paragraph("", "Hello.");
    let table = format!(
        "<w:tbl>{}</w:tbl>{}",
        rows.map(row).concat(),
        paragraph("", "Bye.")
    );
    for body in [rows.map(styled).concat(), rows.map(bold).concat(), table] {
        assert_reads("a.DOCX", word(&(contents.clone() + &body)), PAIRS);
        assert_reads("stdin", word(&body), PAIRS);
    }
    let steps =
        ["Ring", "Wait"].map(|own| paragraph(r#"<w:numPr><w:numId w:val="1"/></w:numPr>"#, own));
    assert_reads(
        "a.docx",
        word(&(paragraph("", "How?") + &steps.concat())),
        &["How? > 1. Ring\n2. Wait"],
    );
    assert_refuses(
        "a.docx",
        word("<w:p>"),
        &["a.docx/word/document.xml is damaged"],
    );
    assert_refuses("a.docx", "Q: a", &["cannot be read as a Word document"]);
    assert_refuses("a.doc", "", &["Save it as .docx"]);
}

pub fn ods(rows: &str) -> Vec<u8> {
    let header = "<table-row><table-cell><p>Question</p></table-cell><table-cell><p>Answer</p></table-cell></table-row>";
    zipped(&[(
        "content.xml",
        &format!(r#"<body><table name="A">{header}{rows}</table></body>"#),
    )])
}

#[test]
fn an_opendocument_sheet_reads_as_displayed() {
    let file = ods(
        r#"<table-row number-rows-repeated="3"><table-cell number-columns-repeated="999"/></table-row>
        <table-row><table-cell><annotation><p>Bob</p></annotation><p>q<s/>&amp; r</p></table-cell>
        <table-cell value="12.5" number-rows-spanned="2"><p>£12.50</p><p>each</p></table-cell></table-row>
        <table-row><table-cell><p>s</p></table-cell><covered-table-cell/></table-row>
        <table-row number-rows-repeated="1048000"><table-cell/></table-row>"#,
    );
    let data = read("a.ods", file);
    assert_eq!(pairs(&data), ["q & r > £12.50\neach", "s > £12.50\neach"]);
    assert_eq!(lines(&data), [5, 6]);
}

#[test]
fn a_damaged_xls_file_is_refused_by_name() {
    let file = include_bytes!("../../../tests/cases/old-excel.xls");
    assert_refuses(
        "a.xls --sheet prices --question-column item --answer-column cost",
        file,
        &["cell B2", "Save the file as .xlsx"],
    );
    for position in (0..file.len()).step_by(3) {
        let mut damaged = file.to_vec();
        damaged[position] ^= 0x7f;
        if let Err(error) = try_read("a.xls", damaged) {
            assert!(error.to_string().starts_with("a.xls"), "{error}");
        }
    }
}
