//! Sheets of words that mean the same.

use hcnn_read::read::{ReadOptions, Source, synonyms};

fn groups(name: &str, file: impl AsRef<[u8]>) -> hcnn_read::Result<String> {
    let groups = synonyms::read(&Source::new(name, file.as_ref())?, &ReadOptions::default())?;
    Ok(Vec::from_iter(groups.iter().map(|group| group.join("+"))).join(" / "))
}

const BOTH: &str = "ER+emergency room+A&E / toilet+loo";

#[test]
fn a_group_is_a_row_however_it_is_separated_or_headed() {
    for file in [
        "ER,emergency room,A&E\ntoilet,loo\n",
        "ER; emergency  room; A&E;\r\n\r\ntoilet, loo, Loo",
        "ER\temergency room\tA&E\ntoilet\tloo\t\n",
        "# one, two\nER => emergency room, A&E\nFacilities\ntoilet = loo\n",
        "word,synonyms\nER,\"emergency room, A&E\"\ntoilet,loo\n",
        "Synonyms of the lobby\nWord;Synonym 1;Synonym 2\nER;emergency room;A&E\ntoilet;loo;\n",
        "id,Term,Aliases,Notes\n1,ER,\"emergency room\nA&E\",ask Sam\n2,toilet,loo,\n",
        "synonyms\n\"ER; emergency room; A&E\"\n\"toilet; loo\"\n",
    ] {
        for name in ["s.csv", "s.txt"] {
            assert_eq!(groups(name, file).unwrap(), BOTH, "{file:?}");
        }
    }
    assert_eq!(
        groups("s.csv", "1,5 l;big bottle;large one\n").unwrap(),
        "1,5 l+big bottle+large one"
    );
    assert_eq!(
        groups("s.csv", "ER,A&E\nword,term\n").unwrap(),
        "ER+A&E / word+term"
    );
}

#[test]
fn a_workbook_is_read_by_its_only_sheet_or_the_one_called_synonyms() {
    let workbook = |names: &[&str]| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        for (position, name) in names.iter().enumerate() {
            let sheet = workbook.add_worksheet().set_name(*name).unwrap();
            sheet
                .write_row(0, 0, ["ER", "emergency room; A&E"])
                .unwrap();
            if position + 1 == names.len() {
                sheet.write_row(2, 1, ["toilet", "loo"]).unwrap();
            }
        }
        groups("s.xlsx", workbook.save_to_buffer().unwrap())
    };
    assert_eq!(workbook(&["Sheet1"]).unwrap(), BOTH);
    assert_eq!(workbook(&["FAQ", "synonyms"]).unwrap(), BOTH);
    let error = workbook(&["FAQ", "Words"]).unwrap_err().to_string();
    assert!(
        error.contains("Call the one to read \"Synonyms\""),
        "{error}"
    );
}

#[test]
fn a_file_with_no_group_is_refused() {
    for (name, file, cause) in [
        ("s.csv", "", "holds no synonyms"),
        ("s.txt", "ER emergency room\n", "holds no synonyms"),
        ("s.csv", "a,b\nER,\"A&E\n", "s.csv:2: a quotation mark"),
        ("s.json", "[]", "Save it as .xlsx, .csv or .txt"),
    ] {
        let error = groups(name, file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
