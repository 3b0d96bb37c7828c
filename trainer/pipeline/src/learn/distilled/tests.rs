//! From a teacher to a blob that core runs.

use std::collections::HashSet;
use std::fmt::Write;

use hcnn::Model;

use super::{Base, Corpus, Pace, Role, Start, pretrain, student, teach, word_list};
use crate::content::Content;
use crate::learn::network::{Network, Tensor};
use crate::learn::scorer::Need;
use crate::learn::teacher::{MeanOfVectors, Teacher};
use crate::learn::{Architecture, Checkpoint, FitOptions, Recipe};
use crate::measure::Description;
use crate::pack::{ExportOptions, Part, export};
use crate::read::phrasebook::Topic;
use crate::read::{Dataset, ReadOptions, read_bytes};
use crate::run::Runner;
use crate::{Progress, Result, Silent, Size};

/// Each answer's words. Questions use only the first two.
const TOPICS: [[&str; 4]; 4] = [
    ["toilet", "restroom", "lavatory", "bathroom"],
    ["ticket", "price", "admission", "fee"],
    ["car", "parking", "garage", "vehicle"],
    ["cafe", "lunch", "sandwich", "hungry"],
];
const FILLERS: [&str; 6] = ["the", "where", "is", "about", "tell", "me"];

/// Vectors in which a topic's words are close, after enough others that these count as rare.
fn vectors_file() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let pairs = ('a'..='t').flat_map(|first| ('k'..='t').map(move |second| (first, second)));
    let others: Vec<String> = pairs.map(|(a, b)| format!("other{a}{b}")).collect();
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
    text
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

fn with_vectors() -> FitOptions {
    FitOptions {
        vectors: Some("v.txt".into()),
        ..without_base()
    }
}

fn without_base() -> FitOptions {
    FitOptions {
        base: Some("none".into()),
        ..FitOptions::default()
    }
}

fn fit(data: &Dataset, options: &FitOptions) -> Result<Checkpoint> {
    let content = Content::new(None, data, None, &Silent)?;
    let vectors = MeanOfVectors::read("v.txt", vectors_file().as_bytes(), &content.texts())?;
    let teacher = options.is_taught().then_some(&vectors as &dyn Teacher);
    crate::learn::fit(content, options, teacher, None, &Silent)
}

/// The network that is exported.
fn network_of(checkpoint: &Checkpoint) -> Network {
    let record = checkpoint
        .records
        .get("distilled")
        .or(checkpoint.records.get("network"))
        .unwrap()
        .last()
        .unwrap();
    Network::from_record(record, checkpoint.content.answers.len()).unwrap()
}

/// The exported blob's best guess for each question.
fn guesses(fitted: &Checkpoint, questions: &[impl AsRef<str>]) -> Vec<String> {
    guesses_of(None, fitted, questions)
}

fn guesses_of(
    only: Option<Part>,
    fitted: &Checkpoint,
    questions: &[impl AsRef<str>],
) -> Vec<String> {
    let options = ExportOptions {
        only,
        ..ExportOptions::default()
    };
    let blob = export(fitted, &options, &Silent).unwrap().blob;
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

fn corpus(questions: &[String]) -> Corpus {
    let questions: Vec<&str> = questions.iter().map(String::as_str).collect();
    let vectors = MeanOfVectors::read("v.txt", vectors_file().as_bytes(), &questions).unwrap();
    Corpus::prepare(&vectors, &questions, &[], 1, &Silent).unwrap()
}

#[test]
fn vectors_teach_words_that_no_question_has() {
    // The plural has no vector, and is read as its stem.
    let asked = TOPICS.map(|topic| format!("Where is the {}s? Tell me.", topic[2]));
    let expected = ["0", "1", "2", "3"];
    let answers = |options| guesses(&fit(&topics_data(), &options).unwrap(), &asked);
    assert_eq!(answers(with_vectors()), expected);
    assert_ne!(answers(without_base()), expected);

    let paper = FitOptions {
        recipe: Some(Recipe::Paper),
        ..with_vectors()
    };
    let network = network_of(&fit(&topics_data(), &paper).unwrap());
    assert!(network.shape.has_pairwise_layer() && knows(&network, "garage"));
}

#[test]
fn a_pretrained_base_carries_its_teachers_words_to_a_fit_that_has_no_teacher() {
    let each = TOPICS
        .concat()
        .into_iter()
        .flat_map(|word| FILLERS.map(|filler| format!("{filler} {word}")));
    let texts = Vec::from_iter(each);
    let vectors = MeanOfVectors::read(
        "v.txt",
        vectors_file().as_bytes(),
        &Vec::from_iter(texts.iter().map(|own| &**own)),
    );
    let topics = Vec::from_iter(questions().chunks(8).map(|typed| Topic {
        topic: String::new(),
        formal: Vec::new(),
        typed: typed.into(),
        answers: Vec::new(),
    }));
    let bytes = pretrain(texts, &topics, 20, &vectors.unwrap(), &Silent)
        .unwrap()
        .to_bytes();
    assert!(Base::from_bytes(&bytes[..bytes.len() - 1]).is_err());

    let content = Content::new(None, &topics_data(), None, &Silent).unwrap();
    let options = FitOptions {
        base: Some("own.base".into()),
        ..FitOptions::default()
    };
    let fitted = crate::learn::fit(
        content,
        &options,
        None,
        Some(&Base::from_bytes(&bytes).unwrap()),
        &Silent,
    )
    .unwrap();
    assert!(
        !knows(&network_of(&fitted), "library"),
        "it is not the built-in base"
    );
    // No question has these eight words, so chance would place two.
    let found = guesses(&fitted, &TOPICS.map(|[.., a, b]| [a, b]).concat());
    let right = (0..8).filter(|&i| found[i] == (i / 2).to_string());
    assert!(right.count() >= 6, "{found:?}");
}

#[test]
fn a_teacher_continues_from_the_built_in_base_which_is_small() {
    assert!(Base::english().to_bytes().len() <= 4_000_000);
    let fitted = fit(
        &topics_data(),
        &FitOptions {
            base: None,
            ..with_vectors()
        },
    )
    .unwrap();
    assert!(knows(&network_of(&fitted), "library"));
    assert_eq!(
        guesses(&fitted, &TOPICS.map(|topic| topic[2])),
        ["0", "1", "2", "3"]
    );
}

#[test]
fn the_seed_and_not_the_threads_decides_the_network() {
    let on = |threads, seed| {
        let options = FitOptions {
            seed: Some(seed),
            ..with_vectors()
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| fit(&topics_data(), &options).unwrap())
    };
    let first = on(1, 1);
    assert!(first == on(3, 1));
    assert!(first != on(1, 2));
}

#[test]
fn a_held_out_question_teaches_nothing() {
    let mut questions = questions();
    questions[0] = "where is the zeppelin toilet".into();
    let mut corpus = corpus(&questions);
    let mut roles: Vec<_> = (0..32).map(|index| Role::Answer(index / 8, 1.0)).collect();
    let learn = |corpus: &Corpus, roles: &[Role]| {
        let words = word_list::choose(corpus, |own| roles[own] != Role::HeldOut);
        let start = Start::Anew(student::bag(Architecture::Flat, 16, 4), words);
        let pace = Pace::of_words(2, 0.02);
        teach(
            corpus,
            roles,
            (start, pace),
            1,
            &Progress::new(&Silent, "", 0),
        )
        .unwrap()
    };
    assert!(knows(&learn(&corpus, &roles), "zeppelin"));

    roles[0] = Role::HeldOut;
    let before = learn(&corpus, &roles);
    assert!(!knows(&before, "zeppelin"));
    corpus.question_embeddings.column_mut(0).neg_mut();
    for (column, text) in corpus.synthetic.iter().enumerate() {
        if text.sources.contains(&0) {
            corpus.synthetic_embeddings.column_mut(column).neg_mut();
        }
    }
    assert!(before == learn(&corpus, &roles));
}

#[test]
fn editing_a_question_changes_few_of_the_made_up_texts() {
    let texts = |questions: &[String]| -> HashSet<String> {
        corpus(questions)
            .synthetic
            .into_iter()
            .map(|synthetic| synthetic.text)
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
    let mut data = topics_data();
    let network = |data: &Dataset| network_of(&fit(data, &with_vectors()).unwrap());
    assert!(!knows(&network(&data), "loo"));
    data.unlabelled = vec!["where is the loo".into()];
    assert!(knows(&network(&data), "loo"));
    let error = fit(&data, &FitOptions::default()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "--unlabelled needs --teacher or --vectors"
    );
}

#[test]
fn the_smallest_data_sets_still_give_a_model() {
    for (rows, expected) in [
        ("toilet,1\n", "1"),
        ("ticket,1\ntoilet,2\n", "2"),
        ("???,1\nzzz,3\ntoilet,2\nhungry,(decline)\n", "2"),
    ] {
        let fitted = fit(&data(rows), &with_vectors()).unwrap();
        assert_eq!(guesses(&fitted, &["toilet"]), [expected], "{rows}");
    }
}

#[test]
fn an_unmeasured_student_keeps_its_words_when_the_budget_allows() {
    let data = data("toilet,1\nticket,2\n");
    let fitted = fit(&data, &with_vectors()).unwrap();
    for kibibytes in [12, 16, 24, 64] {
        let options = ExportOptions {
            max_size: Some(Size(kibibytes << 10)),
            ..ExportOptions::default()
        };
        let blob = export(&fitted, &options, &Silent).unwrap().blob;
        let network = Description::new(&blob).unwrap().network.unwrap();
        assert_eq!(
            network.words,
            network_of(&fitted).lexicon.entries.len(),
            "{kibibytes}"
        );
    }
}

#[test]
fn a_word_without_a_vector_is_learnt_from_its_answer() {
    let data = data("toilet,1\nzork,2\nquux,3\nticket,4\n");
    let fitted = fit(&data, &with_vectors()).unwrap();
    assert_eq!(guesses(&fitted, &["zork", "quux"]), ["2", "3"]);
}

#[test]
fn vectors_for_another_language_are_refused() {
    let error = fit(&data("Wo denn?,1\n"), &with_vectors()).unwrap_err();
    assert!(
        error.to_string().contains("none of the questions' words"),
        "{error}"
    );
}

/// Eight sentences, of which the last has `word`.
fn paragraph(number: usize, word: &str) -> String {
    let filler = |n: usize| {
        format!(
            "Tell me about the othera{} is. ",
            char::from(b'k' + (n % 10) as u8)
        )
    };
    String::from_iter((number..number + 7).map(filler)) + &format!("Where is the {word}?")
}

#[test]
fn paragraphs_get_a_hierarchical_student_that_finds_an_answer_by_its_name_alone() {
    let row = |n: usize| {
        format!(
            "{},{}\n",
            paragraph(n / 3, TOPICS[n % 3][0]),
            TOPICS[n % 3][1]
        )
    };
    let rows = String::from_iter((0..30).map(row)) + ",lunch\n";
    let fitted = fit(&data(&rows), &with_vectors()).unwrap();
    let network = network_of(&fitted);
    assert_eq!(network.shape.architecture, Architecture::Hcnn);
    let taps = network.tensor(Tensor::W3);
    assert!(
        taps[7] > 1.5 * taps[0],
        "the last sentence says most: {taps:?}"
    );
    let asked = TOPICS.map(|topic| paragraph(0, topic[2]) + " The " + topic[3]);
    let found = guesses_of(Some(Part::Network), &fitted, &asked);
    assert_eq!(found, TOPICS.map(|topic| topic[1]));
}

#[test]
fn an_answer_with_only_a_description_is_found_by_what_that_means() {
    let rows = questions().into_iter().take(24).enumerate();
    let rows = String::from_iter(rows.map(|(n, question)| format!("{question},{}\n", n / 8)));
    let fitted = fit(&data(&(rows + ",The cafe is upstairs.\n")), &with_vectors()).unwrap();
    assert_eq!(guesses(&fitted, &["hungry"]), ["The cafe is upstairs."]);
}

#[test]
fn a_student_must_prove_itself_only_where_held_out_paragraphs_speak_for_every_answer() {
    let row = |n: usize| format!("{},{}\n", paragraph(n, &format!("room {n}")), n % 3);
    let rows = String::from_iter((0..1000).map(row));
    for (more, held_out, must) in [
        ("", 1000, true),
        ("", 999, false),
        (",lunch\n", 1000, false),
    ] {
        let content = Content::new(None, &data(&(rows.clone() + more)), None, &Silent).unwrap();
        let checkpoint = Checkpoint::new(with_vectors(), content, vec![(0..held_out).collect()]);
        assert_eq!(
            super::need(&checkpoint) != Need::Optional,
            must,
            "{more}{held_out}"
        );
    }
}
