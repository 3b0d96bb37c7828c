//! A real sentence-embedding model, which is downloaded once.

use crate::folder::Folder;

const FIT: &str = "fit q.csv --teacher sentence-transformers/all-MiniLM-L6-v2";

#[cfg(not(feature = "teacher"))]
#[test]
fn a_build_without_the_teacher_says_so() {
    assert!(Folder::new().run(FIT, 1)[1].contains("without the `teacher` feature"));
}

#[cfg(feature = "teacher")]
#[test]
fn the_real_teacher_lets_one_question_an_answer_cover_other_words() {
    let folder = Folder::new();
    folder.write(
        "q.csv",
        "question,answer\nWhere are the toilets?,1\nHow much is a ticket?,2\n\
        Where can I park my car?,3\nIs there a cafe?,4\nMay I bring my dog?,5\nCan I take photos?,6\n",
    );
    folder.output(FIT);
    folder.output("export");
    let asked = [
        "restroom",
        "admission price",
        "garage",
        "coffee",
        "puppy",
        "camera allowed",
    ];
    let guesses = asked.map(|question| {
        folder.json(&format!("ask model.hcnn {question}"))["top"][0]["answer"].clone()
    });
    assert_eq!(guesses, ["1", "2", "3", "4", "5", "6"]);
}
