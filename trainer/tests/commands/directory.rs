//! A directory that is dropped in, rows that are found by what they are, and the topics of a lobby.

use std::time::UNIX_EPOCH;

use serde_json::json;

use crate::folder::Folder;
use crate::server::Server;

const STAFF: &str = "Name,Job title,Room,Salary,Home address,Phone,E-mail,Opening hours\n\
    Ann Okoro,General Manager,104,54321,12 Quillfeather Street,555-0101,ann@x.example,Mon-Fri 9am-5pm\n\
    Bob Tate,Caretaker,2,23000,9 Oak Road,555-0102,,\n";

const PLACES: &str = "name,description,location\n\
    Restrooms,Restrooms with baby changing,Ground floor\n\
    Reception,Front desk,By the doors\n\
    Ticket Desk,Admission and gift vouchers,Foyer\n\
    Sauna,Dry heat,Basement\n\
    Cafe,Drinks and snacks,First floor\n\
    Ines Varga,General Manager,Second floor\n";

const SHEET: &str = "id,question,answer\n\
    age,How old is the building?,It dates from 1902.\n\
    cafe,Where is the cafe?,Upstairs. Follow the smell.\n\
    dogs,Can I bring my dog?,Dogs are welcome.\n\
    hours,What are your opening hours?,Nine to five.\n\
    jobs,Are you hiring?,See our careers page.\n\
    lost,Where is lost property?,At the cloakroom.\n\
    parking,Where can I park?,Behind the building.\n\
    sauna,Is there a sauna?,Yes. Entry is four pounds.\n\
    smoking,Where can I smoke?,In the yard.\n\
    taxi,How do I get a taxi?,Use the yellow phone.\n\
    wifi,Is there Wi-Fi?,Join Guest.\n";

fn with(files: [(&str, &str); 2]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|own| folder.write(own.0, own.1));
    folder
}

/// Each question must get its answer and row, or no answer where both are empty.
#[track_caller]
fn assert_replies(folder: &Folder, expected: &[[&str; 3]]) {
    for [question, answer, row] in expected {
        let mut command = folder.command("ask model.hcnn --json --");
        let output = command.arg(question).output().unwrap().stdout;
        let reply: serde_json::Value = serde_json::from_slice(&output).unwrap();
        let found = ["answer", "row"].map(|key| reply[key].as_str().unwrap_or_default());
        assert_eq!(found, [*answer, *row], "{question}: {reply}");
    }
}

#[test]
fn a_directory_alone_answers_from_its_public_columns() {
    let folder = with([
        ("staff.csv", STAFF),
        ("trainer.toml", "tables = ['staff.csv']"),
    ]);
    for command in ["check", "fit", "export"] {
        folder.output(command);
    }
    assert_replies(
        &folder,
        &[
            ["where is bob", "staff-where", "Bob Tate"],
            ["caretaker", "staff-where", "Bob Tate"],
            ["call bob tate", "staff-phone", "Bob Tate"],
            ["ann okoro's email", "staff-email", "Ann Okoro"],
            ["quillfeather street", "", ""],
        ],
    );
    let next_year = 1971 + UNIX_EPOCH.elapsed().unwrap().as_secs() / 31_556_952;
    let mut ask = folder.command(&format!("ask model.hcnn --now {next_year}-06-01T03:00"));
    let said = ask.arg("is ann okoro open now").output().unwrap().stdout;
    let said = String::from_utf8(said).unwrap();
    assert!(said.starts_with("Closed"), "{said}");
    let checkpoint = String::from_utf8_lossy(&folder.bytes("model.ckpt")).to_lowercase();
    assert!(checkpoint.contains("okoro"));
    assert!(!checkpoint.contains("54321") && !checkpoint.contains("quillfeather"));
}

#[test]
fn a_sheet_rewords_a_default_by_its_id_and_replaces_all_with_an_answer_of_its_own() {
    for (row, answers) in [
        ("staff-phone,Ring {staff},Dial {staff.phone}.", "4 answers"),
        ("room,Where is {staff}?,In {staff.room}.", "1 answer"),
    ] {
        let sheet = format!("id,question,answer\n{row}\n");
        let folder = with([("staff.csv", STAFF), ("q.csv", &sheet)]);
        let said = folder.output("check q.csv --table staff.csv");
        assert!(said.trim().ends_with(answers), "{said}");
    }
}

#[test]
fn a_reviewed_question_joins_a_default_and_leaves_the_others() {
    for sheet in [SHEET, "question,answer\nAny dogs?,No.\n"] {
        let folder = with([("staff.csv", STAFF), ("q.csv", sheet)]);
        let server = Server::of_project(&folder, "tables = ['staff.csv']");
        let before = server.get("overview");
        let decision = json!({"kind": "answer", "answer": "staff-phone", "row": "Bob Tate"});
        server.settle("give Bob Tate a bell", decision);
        let after = server.get("overview");
        assert!(folder.read("q.csv").contains("a bell"));
        assert_eq!(after["errors"], json!([]));
        assert_eq!(after["answers"], before["answers"]);
    }
}

#[test]
fn a_row_is_found_by_what_it_is_and_leaves_the_sheet_its_own_answers() {
    let folder = with([("places.csv", PLACES), ("q.csv", SHEET)]);
    folder.output("fit q.csv --table places.csv");
    folder.output("export");
    assert_replies(
        &folder,
        &[
            ["bathroom", "places-where", "Restrooms"],
            ["where can I change a nappy", "places-where", "Restrooms"],
            ["where's the front desk", "places-where", "Reception"],
            ["who is in charge", "places-where", "Ines Varga"],
            ["cafe", "cafe", ""],
            ["how do I find the cafe", "cafe", ""],
            ["do you have a sauna", "sauna", ""],
            ["where is the sauna", "places-where", "Sauna"],
            ["where is the swimming pool", "", ""],
        ],
    );
}

#[test]
fn common_topics_lead_the_tiles_and_missing_ones_are_advice() {
    let folder = with([("places.csv", PLACES), ("q.csv", SHEET)]);
    let [_, said] = folder.run("check q.csv", 0);
    assert!(said.contains("Where are the toilets?"), "{said}");
    let [_, said] = folder.run("check q.csv --min-questions 1 --table places.csv", 0);
    assert!(!said.contains("toilets"), "{said}");

    folder.output("fit q.csv");
    let [_, said] = folder.run("export --format web -o site", 0);
    let tiles = r#"starts with "What are your opening hours?", "Is there Wi-Fi?""#;
    assert!(said.contains(tiles), "{said}");

    let notes = &Server::of_project(&folder, "").get("overview")["notes"];
    assert!(notes.to_string().contains("q.csv: visitors"), "{notes}");
}
