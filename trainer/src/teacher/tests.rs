//! From a teacher to a blob that core runs.

use std::collections::HashSet;
use std::fmt::Write;

use hcnn::Model;
use tempfile::NamedTempFile;

use super::{Lesson, MeanOfVectors, Role, Student, Teacher};
use crate::data::{Dataset, ReadOptions, read_bytes};
use crate::export::{ExportOptions, export};
use crate::fit::{FitOptions, Fitted, Recipe, fit};
use crate::inspect::Description;
use crate::network::Network;
use crate::run::Runner;
use crate::size::Size;

/// Each answer's words. Questions use only the first two.
const TOPICS: [[&str; 4]; 4] = [
    ["toilet", "restroom", "lavatory", "bathroom"],
    ["ticket", "price", "admission", "fee"],
    ["car", "parking", "garage", "vehicle"],
    ["cafe", "lunch", "sandwich", "hungry"],
];
const FILLERS: [&str; 6] = ["the", "where", "is", "about", "tell", "me"];

/// Vectors in which a topic's words are close, after enough others that these count as rare.
fn vectors_file() -> NamedTempFile {
    let mut random = fastrand::Rng::with_seed(1);
    let others: Vec<String> = (0..200).map(|n| format!("other{n}")).collect();
    let plain = FILLERS.into_iter().chain(others.iter().map(String::as_str));
    let topical = (0..16).map(|n| (TOPICS[n / 4][n % 4], Some(n / 4)));
    let mut text = String::new();
    for (word, topic) in plain.map(|word| (word, None)).chain(topical) {
        text += word;
        for axis in 0..24 {
            let number = random.f32() - 0.5 + if topic == Some(axis) { 3.0 } else { 0.0 };
            write!(text, " {number}").unwrap();
        }
        text += "\n";
    }
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

/// Eight questions a topic, in the order of [`TOPICS`].
fn questions() -> Vec<String> {
    let starts = ["where is the", "tell me about", "the", "about the"];
    let typed = TOPICS.iter().flat_map(|topic| &topic[..2]);
    typed
        .flat_map(|word| starts.map(|start| format!("{start} {word}")))
        .collect()
}

fn data(rows: &str) -> Dataset {
    let file = format!("question,answer\n{rows}");
    read_bytes("faq.csv", file.as_bytes(), &ReadOptions::default()).unwrap()
}

/// The answers are numbers, which give no evidence of their own.
fn topics_data() -> Dataset {
    let row = |(index, question)| format!("{question},{}\n", index / 8);
    data(
        &questions()
            .iter()
            .enumerate()
            .map(row)
            .collect::<Vec<_>>()
            .concat(),
    )
}

fn with_vectors(file: &NamedTempFile) -> FitOptions {
    FitOptions {
        vectors: Some(file.path().to_owned()),
        ..FitOptions::default()
    }
}

/// The exported blob's best guess for each question.
fn guesses(fitted: &Fitted, questions: &[impl AsRef<str>]) -> Vec<String> {
    let blob = export(fitted, &ExportOptions::default()).unwrap().blob;
    let model = Model::from_bytes(&blob).unwrap();
    let mut runner = Runner::new(&model, None);
    let guess = |question: &str| {
        let best = |ranking: hcnn::Ranking<'_>| ranking.top().next().unwrap().label.to_owned();
        runner.ask(question.as_bytes(), best).unwrap()
    };
    questions.iter().map(AsRef::as_ref).map(guess).collect()
}

fn knows(network: &Network, word: &str) -> bool {
    network
        .lexicon
        .entries
        .iter()
        .any(|entry| entry.text == word)
}

fn lesson(questions: &[String]) -> Lesson {
    let questions: Vec<&str> = questions.iter().map(String::as_str).collect();
    let vectors = MeanOfVectors::read(vectors_file().path(), &questions).unwrap();
    Lesson::prepare(&Teacher::Vectors(vectors), &questions, &[]).unwrap()
}

#[test]
fn vectors_teach_words_that_no_question_has() {
    let file = vectors_file();
    // The plural has no vector, and is read as its stem.
    let asked = TOPICS.map(|topic| format!("Where is the {}s? Tell me.", topic[2]));
    let expected = ["0", "1", "2", "3"];
    let answers = |options| guesses(&fit(&topics_data(), None, &options).unwrap(), &asked);
    assert_eq!(answers(with_vectors(&file)), expected);
    assert_ne!(answers(FitOptions::default()), expected);

    let paper = FitOptions {
        recipe: Some(Recipe::Paper),
        ..with_vectors(&file)
    };
    let network = fit(&topics_data(), None, &paper).unwrap().network;
    assert!(network.shape.has_pairwise_layer() && knows(&network, "garage"));
}

#[test]
fn the_seed_and_not_the_threads_decides_the_network() {
    let file = vectors_file();
    let on = |threads, seed| {
        let options = FitOptions {
            seed: Some(seed),
            ..with_vectors(&file)
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| fit(&topics_data(), None, &options).unwrap())
    };
    let first = on(1, 1);
    assert!(first == on(3, 1));
    assert!(first != on(1, 2));
}

#[test]
fn a_held_out_question_teaches_nothing() {
    let mut questions = questions();
    questions[0] = "where is the zeppelin toilet".into();
    let mut lesson = lesson(&questions);
    let mut roles: Vec<_> = (0..32).map(|index| Role::Answer(index / 8)).collect();
    let learn =
        |lesson: &Lesson, roles: &[Role]| Student::learn(lesson, roles, 4, 16, 1).into_network();
    assert!(knows(&learn(&lesson, &roles), "zeppelin"));

    roles[0] = Role::HeldOut;
    let before = learn(&lesson, &roles);
    assert!(!knows(&before, "zeppelin"));
    lesson.question_embeddings.column_mut(0).neg_mut();
    for (column, text) in lesson.made_up.iter().enumerate() {
        if text.sources.contains(&0) {
            lesson.made_up_embeddings.column_mut(column).neg_mut();
        }
    }
    assert!(before == learn(&lesson, &roles));
}

#[test]
fn editing_a_question_changes_few_of_the_made_up_texts() {
    let texts = |questions: &[String]| -> HashSet<String> {
        lesson(questions)
            .made_up
            .into_iter()
            .map(|made_up| made_up.text)
            .collect()
    };
    let mut questions = questions();
    let before = texts(&questions);
    questions.reverse();
    questions[5] = "is the lunch about me".into();
    let new = texts(&questions).difference(&before).count();
    assert!(
        0 < new && new < before.len() / 8,
        "{new} of {}",
        before.len()
    );
}

#[test]
fn unlabelled_questions_add_their_words_and_need_a_teacher() {
    let file = vectors_file();
    let mut data = topics_data();
    let network = |data: &Dataset| fit(data, None, &with_vectors(&file)).unwrap().network;
    assert!(!knows(&network(&data), "loo"));
    data.unlabelled = vec!["where is the loo".into()];
    assert!(knows(&network(&data), "loo"));
    let error = fit(&data, None, &FitOptions::default()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "--unlabelled needs --teacher or --vectors"
    );
}

#[test]
fn the_smallest_data_sets_still_give_a_model() {
    let file = vectors_file();
    for (rows, expected) in [
        ("toilet,1\n", "1"),
        ("ticket,1\ntoilet,2\n", "2"),
        ("???,1\nzzz,3\ntoilet,2\nhungry,(decline)\n", "2"),
    ] {
        let fitted = fit(&data(rows), None, &with_vectors(&file)).unwrap();
        assert_eq!(guesses(&fitted, &["toilet"]), [expected], "{rows}");
    }
}

#[test]
fn an_unmeasured_student_keeps_its_words_when_the_budget_allows() {
    let data = data("toilet,1\nticket,2\n");
    let fitted = fit(&data, None, &with_vectors(&vectors_file())).unwrap();
    for kibibytes in [12, 16, 24, 64] {
        let options = ExportOptions {
            max_size: Some(Size(kibibytes << 10)),
            ..ExportOptions::default()
        };
        let blob = export(&fitted, &options).unwrap().blob;
        let network = Description::new(&blob).unwrap().network.unwrap();
        assert_eq!(
            network.words,
            fitted.network.lexicon.entries.len(),
            "{kibibytes}"
        );
    }
}

#[test]
fn a_word_without_a_vector_is_learnt_from_its_answer() {
    let data = data("toilet,1\nzork,2\nquux,3\nticket,4\n");
    let fitted = fit(&data, None, &with_vectors(&vectors_file())).unwrap();
    assert_eq!(guesses(&fitted, &["zork", "quux"]), ["2", "3"]);
}

#[test]
fn vectors_for_another_language_are_refused() {
    let error = fit(&data("Wo denn?,1\n"), None, &with_vectors(&vectors_file())).unwrap_err();
    assert!(
        error.to_string().contains("none of the questions' words"),
        "{error}"
    );
}

#[cfg(not(feature = "teacher"))]
#[test]
fn a_build_without_the_teacher_says_so() {
    let options = FitOptions {
        teacher: Some(super::USUAL_TEACHER.into()),
        ..FitOptions::default()
    };
    let error = fit(&topics_data(), None, &options).unwrap_err();
    assert!(
        error.to_string().contains("without the `teacher` feature"),
        "{error}"
    );
}

#[cfg(feature = "teacher")]
#[test]
fn the_real_teacher_lets_one_question_an_answer_cover_other_words() {
    let data = data(
        "Where are the toilets?,1\nHow much is a ticket?,2\nWhere can I park my car?,3\n\
         Is there a cafe?,4\nMay I bring my dog?,5\nCan I take photos?,6\n",
    );
    let asked = [
        "restroom",
        "admission price",
        "garage",
        "coffee",
        "puppy",
        "camera allowed",
    ];
    let options = FitOptions {
        teacher: Some(super::USUAL_TEACHER.into()),
        ..FitOptions::default()
    };
    let fitted = fit(&data, None, &options).unwrap();
    assert_eq!(guesses(&fitted, &asked), ["1", "2", "3", "4", "5", "6"]);
}
