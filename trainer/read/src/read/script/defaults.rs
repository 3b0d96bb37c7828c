//! The answers that a table gives when the sheet has none for it. The word lists are model-written.

use super::{Directory, Piece, Wording, pieces};
use crate::read::names::is_in;
use crate::read::tidy::{column_key, line};
use crate::read::{Answer, Dataset, Place, Question};

/// Each answer's name, and the headers of the columns that it shows. A name alone gets the first.
const KINDS: [(&str, &str); 5] = [
    (
        "where",
        "description about services role jobtitle title position department dept team location \
         where directions building wing floor level room roomno roomnumber office fonction \
         bâtiment étage salle descripción cargo ubicación edificio planta sala beschreibung \
         funktion abteilung gebäude etage raum",
    ),
    (
        "hours",
        "hours openinghours openingtimes officehours horaires horario öffnungszeiten",
    ),
    (
        "phone",
        "phone phoneno phonenumber telephone telephonenumber tel workphone officephone extension \
         ext téléphone teléfono telefon",
    ),
    ("email", "email emailaddress workemail courriel correo"),
    ("website", "website web webpage url siteweb webseite"),
];

/// A language's code, and a question for each of the [`KINDS`].
const QUESTIONS: [&str; 7] = [
    "en|Where is {}?|When is {} open?|What is the phone number of {}?|What is the email address of {}?|What is the website of {}?",
    "fr|Où se trouve {} ?|Quels sont les horaires de {} ?|Quel est le numéro de téléphone de {} ?|Quel est l'email de {} ?|Quel est le site web de {} ?",
    "es|¿Dónde está {}?|¿Cuál es el horario de {}?|¿Cuál es el teléfono de {}?|¿Cuál es el correo de {}?|¿Cuál es la web de {}?",
    "de|Wo ist {}?|Wann hat {} geöffnet?|Wie ist die Telefonnummer von {}?|Wie ist die E-Mail von {}?|Wie ist die Webseite von {}?",
    "it|Dove si trova {}?|Quali sono gli orari di {}?|Qual è il telefono di {}?|Qual è l'email di {}?|Qual è il sito di {}?",
    "pt|Onde fica {}?|Qual é o horário de {}?|Qual é o telefone de {}?|Qual é o email de {}?|Qual é o site de {}?",
    "nl|Waar is {}?|Wanneer is {} open?|Wat is het telefoonnummer van {}?|Wat is de email van {}?|Wat is de website van {}?",
];

/// Columns that no default shows, but that find a row.
const FINDING: &str = "id name alias aliases keywords";

impl Place {
    /// Whether it is that of a default question, which no file has.
    pub fn is_default(&self) -> bool {
        self.line == 0
    }
}

impl Directory {
    /// The headers among `keys` whose columns say something besides the name.
    fn shown_columns(&self, keys: &str) -> Vec<String> {
        let name = self.column("name").unwrap_or(0);
        let says = |column: usize| {
            let mut rows = self.rows.iter();
            rows.any(|row| !row[column].is_empty() && row[column] != row[name])
        };
        let columns = self.columns.iter().enumerate();
        let shown = columns.filter(|&(at, header)| is_in(keys, &column_key(header)) && says(at));
        shown.map(|(_, header)| line(header)).collect()
    }

    fn retain_columns(&mut self, keep: impl Fn(&str) -> bool) {
        let kept = Vec::from_iter(self.columns.iter().map(|header| keep(header)));
        for row in self.rows.iter_mut().chain([&mut self.columns]) {
            let mut kept = kept.iter();
            row.retain(|_| kept.next() == Some(&true));
        }
    }
}

impl Dataset {
    /// Whether `answer` is a default that no sheet has a row for.
    pub(crate) fn is_default(&self, answer: &Answer) -> bool {
        let is_own = |own: &&Question| own.answer.is_some_and(|at| self.answers[at] == *answer);
        (self.questions.iter().find(is_own)).is_some_and(|first| first.place.is_default())
    }

    /// Adds the default answers of `table`, unless the sheet has answers of its own for it. A row with
    /// a default's id rewords that default. It comes before [`Self::set_tables`].
    #[doc(hidden)]
    pub fn add_defaults(&mut self, table: &mut Directory) {
        let name = column_key(&table.name);
        let mut defaults = Vec::new();
        for (kind, (id, keys)) in KINDS.into_iter().enumerate() {
            let headers = table.shown_columns(keys);
            let Some(first) = headers.first() else {
                continue;
            };
            let cell = |header: &String| format!("\n{header}: {{{name}.{}}}", column_key(header));
            let text = format!("{{{name}}}{}", String::from_iter(headers.iter().map(cell)));
            // In a sheet with no ids, an answer is known by its text.
            let is_copied = self.answers.iter().any(|own| own.label == text);
            let label = is_copied.then(|| text.clone());
            let label = label.unwrap_or(format!("{name}-{id}"));
            defaults.push((kind, label, text, first.clone()));
        }

        let (mut has_own, mut named) = (false, Vec::new());
        for (label, _, text, _) in &self.marginalia.braces {
            for piece in pieces(text) {
                if let Piece::Hole(called, column) = piece
                    && table.is_called(called)
                {
                    has_own |= defaults.iter().all(|own| own.1 != *label);
                    named.extend(column.map(column_key));
                }
            }
        }
        if !has_own {
            // Nobody chose to publish the other columns, so they must not even find a row.
            let is_public = |header: &str| {
                let key = column_key(header);
                let mut lists = KINDS.iter().map(|own| own.1).chain([FINDING]);
                named.contains(&key) || lists.any(|keys| is_in(keys, &key))
            };
            table.retain_columns(|header| {
                let mut codes = self.script.languages.iter();
                let key = column_key(header);
                is_public(header)
                    || codes.any(|code| key.strip_suffix(&column_key(code)).is_some_and(is_public))
            });
        }
        for (kind, label, text, header) in defaults {
            if !has_own || self.answers.iter().any(|own| own.label == label) {
                let question = |code: &str| {
                    let own = QUESTIONS.iter().find(|own| code.get(..2) == own.get(..2));
                    let own = own.and_then(|own| own.split('|').nth(1 + kind));
                    let own = own.map_or(format!("{{}}: {header}"), String::from);
                    own.replace("{}", &format!("{{{name}}}"))
                };
                self.add_default(label, text, question, &Place::new(&table.name, 0));
            }
        }
    }

    fn add_default(
        &mut self,
        label: String,
        text: String,
        question: impl Fn(&str) -> String,
        place: &Place,
    ) {
        let known = self.answers.iter().position(|own| own.label == label);
        let answer = known.unwrap_or(self.answers.len());
        self.answers.extend(known.is_none().then(|| Answer {
            label: label.clone(),
            text: None,
        }));
        if label != text {
            self.answers[answer].text.get_or_insert(text);
        }
        let languages = self.script.languages.clone();
        let own = self.script.own_language().to_owned();
        for language in [&own].into_iter().chain(languages.iter().skip(1)) {
            let text = question(language);
            let brace = (label.clone(), true, text.clone(), place.to_string());
            self.marginalia.braces.push(brace);
            (self.script.questions).extend((*language != own).then(|| Wording {
                label: label.clone(),
                language: language.clone(),
                text: text.clone(),
            }));
            self.questions.push(Question {
                text,
                answer: Some(answer),
                split: None,
                kind: None,
                place: place.clone(),
            });
        }
    }
}
