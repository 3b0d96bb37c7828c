//! `trainer convert`, what a file was taken for, and a folder of documents.

use crate::folder::Folder;

#[test]
fn a_file_is_named_converted_and_never_overwritten() {
    let folder = Folder::new();
    folder.write(
        "faq.txt",
        "Q: When?\nA: At nine.\nQ: Where?\nA: Upstairs.\n",
    );
    let took = "note: took faq.txt for an FAQ in plain text: 2 questions for 2 answers. For example, \
        \"When?\" gets \"At nine.\"";
    for (typed, status) in [
        ("fit faq.txt", 0),
        ("check faq.txt --json", 0),
        ("convert faq.txt", 0),
    ] {
        assert!(folder.run(typed, status)[1].contains(took), "{typed}");
    }
    let sheet = "\u{feff}id,question,answer\r\n,When?,At nine.\r\n,Where?,Upstairs.\r\n";
    assert_eq!(folder.read("questions.csv"), sheet);
    assert!(folder.run("convert q.csv", 2)[1].contains("questions.csv exists"));
    assert!(folder.run("convert q.csv -o q.xlsx", 2)[1].contains("end in .csv"));
    assert_eq!(folder.read("questions.csv"), sheet);
}

#[test]
fn a_folder_is_one_manual_whose_changes_are_noticed() {
    let folder = Folder::new();
    for inner in ["manual/care", "manual/page_files"] {
        std::fs::create_dir_all(folder.0.path().join(inner)).unwrap();
    }
    folder.write("manual/care/oil.txt", "Oil the chain monthly.");
    folder.write(
        "manual/page.html",
        "<h1>Tyres</h1><h2>Pressure</h2><p>Pump to 3 bar.",
    );
    folder.write("manual/page_files/advert.html", "<p>Buy now.");
    folder.write("manual/logo.png", "");
    folder.output("convert --passages manual");
    assert_eq!(
        folder.read("passages.csv"),
        "\u{feff}id,title,text\r\ncare/oil.txt#1,care oil,Oil the chain monthly.\r\n\
         page.html#pressure,Tyres / Pressure,Pump to 3 bar.\r\n"
    );
    assert!(
        folder.run("fit --passages manual", 0)[1].contains("a folder of 2 documents: 2 passages")
    );
    folder.output("export");
    folder.write("manual/new.md", "Ring the bell.");
    assert!(folder.run("export", 1)[1].contains("manual has changed"));
}
