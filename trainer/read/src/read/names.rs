//! What people call a column of questions, of answers or of labels.
//!
//! Each list is in order of preference, so English comes first.

use std::sync::LazyLock;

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

/// Names that mean a question and its answer only side by side. Alone, `a` may be a quiz's choice.
pub(super) const PAIRS: [[&str; 2]; 5] = [
    ["q", "a"],
    ["问", "答"],
    ["問", "答"],
    ["prompt", "completion"],
    ["input", "output"],
];

pub(super) const LABEL: &[&str] = &["label", "labels", "intent", "intents", "answerid"];
pub(super) const PASSAGE_ID: &[&str] = &["passageid", "passage"];
pub(super) const ID: &[&str] = &["passageid", "passage", "id", "tag"];
pub(super) const CATEGORY: &[&str] = &["category"];
pub(super) const FOLD: &[&str] = &["fold", "split"];

/// Columns that may hold sentences, but never the answers.
pub(super) const REMARKS: &str = "note notes comment comments remark remarks source url link \
    context title";

fn joined(lists: [&'static str; 3]) -> Vec<&'static str> {
    lists.into_iter().flat_map(str::split_whitespace).collect()
}
