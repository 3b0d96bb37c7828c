//! A converted sheet teaches a model what its source does.

use hcnn_read::edit::converted;
use hcnn_read::read::synonyms;

use crate::*;

#[test]
fn a_sheet_reads_back_as_its_source() {
    let languages = "id,question,answer,question_fr,answer_fr,choices,after,always,fold\n\
        a,q,=1+1,où,Ici,b,,help; fire,train\na,r,,,,,,,test\nb,yes,9:30,oui,Oui,,a,,\n\
        (sorry),,Pardon,,Désolé,,,,\n(decline),s,,,,,,dose,train\n,t,Two words.,,,,,,train\n";
    for (name, file) in [
        ("a.csv", languages.as_bytes()),
        ("a.csv", b"question,answer,language\nq,Ja gern,de\n"),
        ("a.lu", b"# hours\n- q\n- r\n# Buy a ticket\n- s\n"),
        ("a.txt", b"Q: Who?\nA: Us.\nKeywords: staff\n"),
        ("a.zip", &dialogflow::agent()),
    ] {
        let before = read(name, file);
        let after = read("b.csv", converted(&before).sheet);
        assert_eq!(
            (pairs(&after), &after.script),
            (pairs(&before), &before.script)
        );
        let rest = |data: &Dataset| {
            let triggers = data
                .triggers
                .iter()
                .map(|own| (own.phrase.clone(), own.answer));
            (
                Vec::from_iter(triggers),
                Vec::from_iter(data.questions.iter().map(|own| own.split)),
            )
        };
        assert_eq!(rest(&after), rest(&before));
    }
}

#[test]
fn prompts_get_ids_and_alterations_a_sheet_of_their_own() {
    let file = "$loo:qna-alterations=\n- toilet\n# ? q\n```\nOne; two\n```\n**Prompts:**\n- [More](#?r)\n# ? r\n```\n=A1 b\n```\n";
    let converted = converted(&read("a.qna", file));
    assert_eq!(
        String::from_utf8_lossy(&converted.sheet),
        "\u{feff}id,question,answer,choices,after\r\na1,q,One; two,a2,\r\n\
         a2,r,\u{200b}=A1 b,,\r\na2,More,,,a1\r\n"
    );
    let groups = Source::new("s.csv", &converted.synonyms.unwrap()[..]).unwrap();
    assert_eq!(
        synonyms::read(&groups, &ReadOptions::default()).unwrap(),
        [["loo", "toilet"]]
    );
}
