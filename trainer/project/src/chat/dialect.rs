//! Servers differ in what a request may hold, and tell only by refusing one.

use hcnn_pipeline::suggest::Prompt;
use serde_json::{Value, json};

/// The optional parts of a request. Each list runs from the best to what every server takes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Dialect {
    /// A position in [`FORMATS`].
    format: usize,
    /// A position in [`CAPS`].
    cap: usize,
    /// Some chat templates have no system role.
    lacks_system: bool,
}

const FORMATS: [&str; 2] = ["json_schema", "json_object"];

/// Ollama reads only the first, and OpenAI's reasoning models refuse it.
const CAPS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

impl Dialect {
    /// The body of a request.
    pub(super) fn request(self, prompt: &Prompt, model: &str, max_tokens: u32) -> Value {
        let Prompt { system, user, .. } = prompt;
        let messages = match self.lacks_system {
            true => json!([{"role": "user", "content": format!("{system}\n\n{user}")}]),
            false => {
                json!([{"role": "system", "content": system}, {"role": "user", "content": user}])
            }
        };
        // No temperature: reasoning models refuse all but their own.
        let mut body = json!({"model": model, "messages": messages, "stream": false});
        if let Some(&cap) = CAPS.get(self.cap) {
            body[cap] = max_tokens.into();
        }
        if let Some(&format) = FORMATS.get(self.format) {
            body["response_format"] = json!({"type": format});
        }
        if self.format == 0 {
            body["response_format"]["json_schema"] =
                json!({"name": "questions", "strict": true, "schema": prompt.schema()});
        }
        body
    }

    /// The same with no `response_format`, if this has one.
    pub(super) fn without_format(self) -> Option<Self> {
        let format = FORMATS.len();
        (self.format < format).then_some(Self { format, ..self })
    }

    /// What to try after a server has refused a request with this `message`.
    pub(super) fn plainer(mut self, status: u16, message: &str) -> Option<Self> {
        let message = message.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| message.contains(word));
        let is_refusal = matches!(status, 400 | 422 | 501);
        if !is_refusal && status != 500 {
            return None;
        } else if self.cap < CAPS.len() && names(&CAPS) {
            self.cap += 1;
        } else if !self.lacks_system && names(&["system", "developer"]) && names(&["support"]) {
            self.lacks_system = true;
        } else if self.format < FORMATS.len()
            && (is_refusal || names(&["response_format", "schema", "grammar"]))
        {
            self.format += 1;
        } else {
            return None;
        }
        Some(self)
    }
}
