use hcnn_read::read::Split;

use crate::*;

const CLEAN: &str = "question,answer\nCafé open?,\"Yes, at 9\"\nPrice?,12.50\n";
const PAIRS: &[&str] = &["Café open? > Yes, at 9", "Price? > 12.50"];

#[test]
fn saved_forms_read_like_the_clean_file() {
    for file in [
        CLEAN,
        &format!("\u{feff}{CLEAN}"),
        &CLEAN.replace('\n', "\r\n"),
        &CLEAN.replace('\n', "\r"),
        &CLEAN.replace('é', "e\u{301}"),
        CLEAN.trim_end(),
        "Question;ANSWER\nCafé open?;Yes, at 9\nPrice?;12.50\n",
        "question\tanswer\nCafé open?\tYes, at 9\nPrice?\t12.50\n",
        "question|answer\nCafé open?|Yes, at 9\nPrice?|12.50\n",
        "sep=;\nquestion;answer\nCafé open?;Yes, at 9\nPrice?;12.50\n",
        "\n\nquestion,answer\n,\nCafé open?,\"Yes, at 9\"\n  \nPrice?,12.50\n,\n",
        "Our FAQ, 2nd draft\n\nquestion;answer\nCafé open?;Yes, at 9\nPrice?;12.50\n",
        " \"question\" , \"answer\" \n Café\u{a0} open? , \"Yes, at 9\" \nPrice?, 12.50\n",
        "question,answer,\nCafé open?,\"Yes, at 9\",\nPrice?,12.50,\n",
        "question,answer\nCafé open?,\"Yes, at 9\",\nPrice?,12.50\n",
        "notes,answer,question\nx,\"Yes, at 9\",Café open?\n,12.50,Price?\n",
        "question,answer\nCafé open?,\"Yes, at 9\"\n\u{feff}question,answer\nPrice?,12.50\n",
    ] {
        assert_reads("faq.CSV", file, PAIRS);
    }
}

#[test]
fn encodings_come_from_the_byte_order_mark_or_the_option() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{CLEAN}");
    assert_reads("faq.txt", utf16(&marked, u16::to_le_bytes), PAIRS);
    assert_reads("faq.csv", utf16(&marked, u16::to_be_bytes), PAIRS);
    let unmarked = utf16(CLEAN, u16::to_le_bytes);
    assert_refuses("faq.csv", &unmarked, &["--encoding utf-16le"]);
    assert_reads("faq.csv --encoding utf-16le", &unmarked, PAIRS);

    let legacy: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    assert_refuses(
        "faq.csv",
        &legacy,
        &["faq.csv:2", "not valid UTF-8", "--encoding"],
    );
    assert_reads("faq.csv --encoding windows-1252", &legacy, PAIRS);
    assert_refuses(
        "faq.csv --encoding ansi",
        &legacy,
        &["\"ansi\" is not known"],
    );
}

#[test]
fn columns_have_their_usual_names_or_are_named() {
    for header in [
        "text,label",
        "Sentence,Intent",
        "UTTERANCE,category",
        "Questions:,Answers:",
        "Q,A",
        "FRAGE,ANTWORT",
        "pregunta,respuesta",
        "Question,Re\u{301}ponse",
        "Вопрос,Ответ",
        "質問,回答",
        "प्रश्न,उत्तर",
        "Câu hỏi,Câu trả lời",
    ] {
        assert_reads("a.csv", format!("{header}\nq,a\n"), &["q > a"]);
    }
    let german = "Anliegen;Auskunft;Kürzel\nr;b;k\n";
    assert_refuses(
        "a.csv",
        german,
        &["a.csv:1", "--question-column", "\"Anliegen\", \"Auskunft\""],
    );
    let named = "a.csv --question-column anliegen --answer-column auskunft";
    assert_reads(named, german, &["r > b"]);
    assert_reads(
        &format!("{named} --label-column KÜRZEL"),
        german,
        &["r > k = b"],
    );
    assert_refuses(
        &format!("{named} --label-column id"),
        german,
        &["no column \"id\""],
    );
    assert_refuses("a.csv", "question,answer,Answer\nq,a,b\n", &["two columns"]);
}

#[test]
fn a_table_with_no_header_needs_the_option() {
    assert_refuses("a.csv", "r;b\ns;c\n", &["--no-header"]);
    assert_reads("a.csv --no-header", "q;a, c\nr;b\n", &["q > a, c", "r > b"]);
    assert_reads(
        "a.csv --no-header --question-column B --answer-column A",
        "a,q\n",
        &["q > a"],
    );
    assert_refuses("a.csv --no-header", "q;a,b\n", &["--delimiter"]);
    assert_reads("a.csv --no-header --delimiter ;", "q;a,b\n", &["q > a,b"]);
    assert_reads("a.csv --delimiter ^", "question^answer\nq^a\n", &["q > a"]);
    assert_refuses("a.csv --delimiter ;;", CLEAN, &["one ASCII character"]);
}

#[test]
fn a_label_needs_its_text_once() {
    for name in ["id", "Label", "intent"] {
        let file = format!(
            "{name},question,answer,category\nh,q,,x\nh,r,Nine,x\n,s,Nine,x\n(decline),t,,x\n"
        );
        assert_reads(
            "a.csv",
            file,
            &[
                "q > h = Nine",
                "r > h = Nine",
                "s > h = Nine",
                "t > DECLINE",
            ],
        );
    }
    assert_refuses(
        "a.csv",
        "id,question,answer\nh,q,Nine\nh,r,Ten\n",
        &["a.csv:3", "a.csv:2"],
    );
    assert_refuses(
        "a.csv",
        "id,question,answer\nh,q,Nine\np,r,\n",
        &["cell C3", "--fill-down"],
    );
    assert_reads("a.csv", "text,category,intent\nq,c,i\n", &["q > i"]);
    assert_reads("a.csv", "text,category,answer\nq,c,a\n", &["q > a"]);
}

#[test]
fn row_numbers_are_not_labels() {
    let file = "id,question,answer\n1,q,a\n2,r,a\n3,s,b\n";
    assert_reads("a.csv", file, &["q > a", "r > a", "s > b"]);
    assert!(read("a.csv", file).notes[0].contains("--label-column \"id\""));
    assert_reads(
        "a.csv --label-column id",
        file,
        &["q > 1 = a", "r > 2 = a", "s > 3 = b"],
    );
    assert_reads(
        "a.csv",
        "id,question,answer\n1,q,a\n2,r,b\n",
        &["q > 1 = a", "r > 2 = b"],
    );
    assert_reads(
        "a.csv",
        "id,text,category\n1,q,a\n2,r,b\n",
        &["q > a", "r > b"],
    );
}

#[test]
fn empty_cells_are_errors_unless_filled_down() {
    let file = "question,answer\nq,\"a\nb\"\n\nr,\ns,c\n";
    assert_refuses("a.csv", file, &["a.csv:5", "cell B4", "--fill-down"]);
    let filled = read("a.csv --fill-down", file);
    assert_eq!(pairs(&filled), ["q > a\nb", "r > a\nb", "s > c"]);
    assert_eq!(lines(&filled), [2, 5, 6]);
    assert_reads(
        "a.csv --fill-down",
        "id,question,answer\nh,q,a\n,r,\n",
        &["q > h = a", "r > h = a"],
    );
    assert_refuses(
        "a.csv --fill-down",
        "question,answer\nq,\n",
        &["cell B2", "none above"],
    );
    assert_refuses(
        "a.csv",
        "question,answer\n,(decline)\n",
        &["no question in cell A2"],
    );
}

#[test]
fn an_answer_with_no_question_is_asked_for_by_its_name_or_its_first_sentence() {
    let file = "id,question,answer\ncafe,,Upstairs.\n7,,Dogs wait outside. Cats too.\nwc,,Left.\nwc,Toilet?,Left.\n";
    let expected = [
        "cafe > cafe = Upstairs.",
        "Dogs wait outside. > 7 = Dogs wait outside. Cats too.",
        "Toilet? > wc = Left.",
    ];
    assert_reads("a.csv", file, &expected);
    let notes = read("a.csv", file).notes.concat();
    assert!(
        notes.contains("2 answers with no question, first at a.csv:2"),
        "{notes}"
    );
}

#[test]
fn stray_quotes_and_delimiters_garble_nothing() {
    assert_reads(
        "a.csv",
        "question,answer\n\"Dino\" hall?,A 6\" nail\n",
        &["\"Dino\" hall? > A 6\" nail"],
    );
    assert_reads(
        "a.csv",
        "question,answer\nq,\"Say \"\"hi\"\"\"\n",
        &["q > Say \"hi\""],
    );
    assert_refuses(
        "a.csv",
        "question,answer\nq,\"a\nr,b\n",
        &["a.csv:2", "none closes it"],
    );
    assert_refuses(
        "a.csv",
        "question,answer\nq,\"a\nr,\"b\"\n",
        &["a.csv:2", "none closes it"],
    );
    assert_refuses(
        "a.csv",
        "question,answer\nq,Yes, at 9\n",
        &["a.csv:2", "3 cells", "--delimiter"],
    );
    assert_refuses(
        "a.csv",
        "question,answer,notes\nq,a,\nHi, you,b,\n",
        &["a.csv:3", "4 cells"],
    );
}

#[test]
fn whatever_is_left_out_is_noted() {
    let data = read(
        "a.csv --decline oos",
        "FAQ\nquestion,answer,who\nq,a,me\n,,Total\n",
    );
    assert_eq!(
        data.notes,
        [
            "a.csv:1: left out text above the header",
            "a.csv: not using \"who\"",
            "a.csv:4: left out a row with neither question nor answer",
            "--decline \"oos\" matches no label",
        ]
    );
    assert_refuses("a.csv", "", &["a.csv is empty"]);
    assert_refuses("a.csv", "question,answer\n", &["a.csv holds no questions"]);
}

#[test]
fn the_papers_release_has_folds_and_categories() {
    let file = "Question ID,Fold,Answer,Category,Text\n1,train,Ur,History,One. ||| Two.\n\
                2,dev,Ur,History,Three.\n3,test,Emma,Literature,Four.\n";
    let all = read("a.csv", file);
    assert_eq!(
        pairs(&all),
        ["One. Two. > Ur", "Three. > Ur", "Four. > Emma"]
    );
    let splits: Vec<_> = all
        .questions
        .iter()
        .map(|question| question.split)
        .collect();
    assert_eq!(splits, [Split::Train, Split::Dev, Split::Test].map(Some));
    assert_reads("a.csv --category literature", file, &["Four. > Emma"]);
    let dev = read("a.csv --fold dev", file);
    assert_eq!(
        (pairs(&dev), dev.questions[0].split),
        (vec!["Three. > Ur".to_owned()], None)
    );
    assert_refuses(
        "a.csv --category Art",
        file,
        &["\"History\", \"Literature\""],
    );
}

#[test]
fn only_qna_maker_escapes_its_line_breaks() {
    assert_reads(
        "a.tsv",
        "Question\tAnswer\tSource\tMetadata\nq\ta\\nb\tx\t\n",
        &["q > a\nb"],
    );
    assert_reads("a.tsv", "Question\tAnswer\nq\tC:\\new\n", &["q > C:\\new"]);
}

#[test]
fn patterns_name_the_labels_to_decline() {
    let file = "text,intent\nq,oos/a\nr,chat\ns,hours\n";
    assert_reads(
        "a.csv --decline oos/* --decline chat",
        file,
        &["q > DECLINE", "r > DECLINE", "s > hours"],
    );
}

#[test]
fn files_of_several_kinds_share_their_answers() {
    let data = read_together(&[
        ("a.txt", "__label__h q\n"),
        ("b.csv", "id,question,answer\nh,r,Nine\n"),
        ("c.jsonl", r#"{"question": "s", "answer": "Nine"}"#),
    ]);
    assert_eq!(
        pairs(&data.unwrap()),
        ["q > h = Nine", "r > h = Nine", "s > h = Nine"]
    );
}

#[test]
fn messages_carry_no_control_sequences() {
    let error = try_read("\x1b[2J.csv", "\x1b[31m,b\n").unwrap_err();
    assert!(!format!("{error:#}").contains('\x1b'));
}

#[test]
fn a_test_file_may_name_answers_by_text_or_beside_its_own_ids() {
    let mut test = read(
        "a.csv",
        "id,question,answer\n,q,Nine\n7,r,shop\n8,s,Other\n",
    );
    test.adopt_labels(
        [("hours", "Nine"), ("shop", "By the exit")],
        &hcnn_read::Silent,
    );
    let labels: Vec<_> = test.labelled_texts().map(|(label, _)| label).collect();
    assert_eq!(labels, ["hours", "shop", "8"]);
}

#[test]
fn a_text_overrules_a_label_that_belongs_to_another_answer() {
    let file = "id,question,answer\n1,q,Free\n2,r,Reworded\n3,s,Free\n4,t,1\n";
    let mut test = read("a.csv --label-column id", file);
    test.adopt_labels(
        [("1", "Nine"), ("2", "Free"), ("3", "Free"), ("4", "Up")],
        &hcnn_read::Silent,
    );
    assert_eq!(
        pairs(&test),
        [
            "q > 2 = Free",
            "r > 2 = Reworded",
            "s > 3 = Free",
            "t > 4 = 1"
        ]
    );
}

#[test]
fn the_answer_column_declines_beside_an_id() {
    let file = "id,question,answer\nj,p,\nj,q,(Decline)\nh,r,Nine\nf,s,oos\n";
    let data = read("a.csv --decline oo*", file);
    assert_eq!(
        pairs(&data),
        ["p > DECLINE", "q > DECLINE", "r > h = Nine", "s > DECLINE"]
    );
    assert_eq!(data.answers.len(), 1);
    assert_eq!(data.notes, ["--decline matches the text of \"f\""]);
}

#[test]
fn row_numbers_are_not_answers_while_a_column_is_unused() {
    let rows = "\n1,q,a\n2,r,b\n";
    assert_reads(
        "a.csv",
        format!("ID,Question,Answer text{rows}"),
        &["q > 1 = a", "r > 2 = b"],
    );
    let file = format!("ID,Question,Auskunft{rows}");
    assert_refuses("a.csv", &file, &["--answer-column (\"Auskunft\")"]);
    assert_reads("a.csv --label-column id", &file, &["q > 1", "r > 2"]);
    assert_reads(
        "a.csv",
        format!("passage,question,by{rows}"),
        &["q > 1", "r > 2"],
    );
}

#[test]
fn fill_down_reaches_past_empty_cells_and_fills_a_label_once() {
    assert_reads(
        "a.csv --fill-down",
        "id,question,answer\nh,p,a\nh,q,\nt,r,\nf,s,b\nt,t,\n",
        &[
            "p > h = a",
            "q > h = a",
            "r > t = a",
            "s > f = b",
            "t > t = a",
        ],
    );
}

#[test]
fn sentences_are_never_passed_over_for_labels() {
    let file = "question,ateb,category\nq,Am naw o'r gloch.,oriau\nr,Pum punt.,pris\n";
    assert_refuses(
        "a.csv",
        file,
        &["--answer-column (\"ateb\")", "--label-column \"category\""],
    );
    assert_reads(
        "a.csv --label-column category",
        file,
        &["q > oriau", "r > pris"],
    );
    assert_reads(
        "a.csv",
        file.replace("ateb", "notes"),
        &["q > oriau", "r > pris"],
    );
    let json = r#"[{"tag": "t", "patterns": ["q"], "atebion": ["Am naw o'r gloch."]}]"#;
    assert_refuses("a.json", json, &["--answer-column (\"atebion\")"]);
    assert_refuses("a.csv", "question,a,b\nWhich?,x,y\n", &["no header names"]);
}

#[test]
fn two_texts_of_a_label_are_shown_where_they_differ() {
    let start = "We open on every day of the year but the last and do so at";
    let file = format!("id,question,answer\nh,q,{start} nine\nh,r,{start} ten\n");
    assert_refuses("a.csv", file, &["so at ten\" here", "so at nine\" there"]);
}
