//! What people call a column of questions, of answers or of labels.
//!
//! Each list is in order of preference, so English comes first.

use std::sync::LazyLock;

use super::tidy::column_key;

/// "Question" in the main European and Asian languages.
pub(super) const A_QUESTION: &str = "question frage pregunta domanda pergunta vraag fråga \
    spørgsmål spørsmål kysymys pytanie otázka kérdés întrebare intrebare pitanje vprašanje \
    klausimas jautājums küsimus ερώτηση ερωτηση вопрос питання запитання въпрос soru سؤال السؤال \
    سوال پرسش שאלה प्रश्न सवाल প্রশ্ন கேள்வி 问题 問題 提问 質問 질문 คำถาม câuhỏi pertanyaan soalan tanong";

/// The same of "answer".
pub(super) const AN_ANSWER: &str = "answer réponse reponse antwort respuesta risposta resposta \
    antwoord svar vastaus odpowiedź odpowiedz odpověď odpoveď válasz răspuns raspuns odgovor \
    atsakymas atbilde vastus απάντηση απαντηση ответ відповідь отговор cevap yanıt yanit جواب \
    الجواب إجابة الإجابة پاسخ תשובה उत्तर जवाब উত্তর பதில் 答案 回答 答复 答覆 回复 答え 답변 대답 답 \
    คำตอบ câutrảlời trảlời jawaban jawapan sagot";

type Names = LazyLock<Vec<&'static str>>;

pub(crate) static QUESTION: Names = LazyLock::new(|| {
    joined([
        "question questions questiontext utterance utterances sentence sentences query text \
         examples patterns",
        A_QUESTION,
        "fragen preguntas domande perguntas vragen frågor kysymykset pytania otázky kérdések \
         întrebări pitanja ερωτήσεις вопросы въпроси sorular الأسئلة שאלות patrones padrões \
         samples trainingphrases queries q",
    ])
});

pub(crate) static ANSWER: Names = LazyLock::new(|| {
    joined([
        "answer answers answertext response responses responsetext reply",
        AN_ANSWER,
        "réponses reponses antworten respuestas risposte respostas antwoorden vastaukset \
         odpowiedzi odpovědi válaszok răspunsuri odgovori απαντήσεις ответы відповіді отговори \
         cevaplar الأجوبة תשובות replies",
    ])
});

/// "Name" in the main European and Asian languages.
pub(super) const A_NAME: &str = "name names nom nombre nome naam namn navn nimi nazwa název név nume \
    όνομα название наименование имя фио назва isim nama الاسم שם नाम 姓名 名称 名稱 名字 名前 氏名 이름 ชื่อ tên họtên";

/// Names that mean a question and its answer only side by side. Alone, `a` may be a quiz's choice.
pub(super) const PAIRS: [[&str; 2]; 8] = [
    ["q", "a"],
    ["问", "答"],
    ["問", "答"],
    ["prompt", "completion"],
    ["prompt", "response"],
    ["input", "output"],
    ["instruction", "output"],
    ["instruction", "response"],
];

pub(super) const LABEL: &[&str] = &["label", "labels", "intent", "intents", "answerid"];
pub(super) const PASSAGE_ID: &[&str] = &["passageid", "passage"];
pub(super) const ID: &[&str] = &["passageid", "passage", "id", "tag"];
pub(super) const CATEGORY: &[&str] = &["category"];
pub(super) const FOLD: &[&str] = &["fold", "split"];

/// Columns that may hold sentences, but never the answers.
pub(super) const REMARKS: &str = "note notes comment comments remark remarks source url link \
    context title";

/// Whether `word` is one of `words`, which have spaces between them.
pub(super) fn is_in(words: &str, word: &str) -> bool {
    // A key has lost some scripts' marks.
    let is_same = |own| own == word || !word.is_ascii() && column_key(own) == word;
    words.split_whitespace().any(is_same)
}

/// One half of a `name` such as `問題Question` or `Frage / Question`, and otherwise all of it.
pub(super) fn one_language(name: &str) -> &str {
    let is_latin = |c: char| c.is_alphabetic() && c < '\u{250}';
    let is_other = |c: char| c.is_alphabetic() && !is_latin(c);
    let mut latin = name.split(is_other).filter(|own| own.contains(is_latin));
    if let (true, Some(only), None) = (name.contains(is_other), latin.next(), latin.next()) {
        return only;
    }
    let mut halves = name
        .split(['/', '|', '(', ')', '\n', '-'])
        .filter(|own| !own.trim().is_empty());
    let (Some(first), Some(second), None) = (halves.next(), halves.next(), halves.next()) else {
        return name;
    };
    let keys = [first, second].map(column_key);
    let has_both = |list: &[&str]| keys.iter().all(|key| list.contains(&key.as_str()));
    let is_twice =
        has_both(&QUESTION) || has_both(&ANSWER) || keys.iter().all(|key| is_in(A_NAME, key));
    if is_twice { first } else { name }
}

fn joined(lists: [&'static str; 3]) -> Vec<&'static str> {
    lists.into_iter().flat_map(str::split_whitespace).collect()
}
