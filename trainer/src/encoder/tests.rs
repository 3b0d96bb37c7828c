//! Downloading, loading and caching, with a tiny random model served by a mock hub on loopback.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use candle_core::{DType, Device};
use candle_nn::{VarBuilder, VarMap};
use hcnn_pipeline::Silent;
use hcnn_pipeline::learn::teacher::Teacher;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use super::Encoder;
use super::bert::{Bert, Pooling};
use super::folder::{CONFIG, MODULES, POOLING, TOKENIZER, WEIGHTS};

const NAME: &str = "museum/tiny";

type Files = HashMap<&'static str, Vec<u8>>;

fn config() -> Value {
    json!({
        "model_type": "bert", "vocab_size": 6, "hidden_size": 8, "num_hidden_layers": 1,
        "num_attention_heads": 2, "intermediate_size": 16, "max_position_embeddings": 12,
        "type_vocab_size": 2, "layer_norm_eps": 1e-12,
    })
}

fn tiny_model() -> Files {
    let variables = VarMap::new();
    let weights = VarBuilder::from_varmap(&variables, DType::F32, &Device::Cpu);
    Bert::load(
        &weights,
        &serde_json::from_value(config()).unwrap(),
        Pooling::Mean,
    )
    .unwrap();
    let saved = tempfile::NamedTempFile::new().unwrap();
    variables.save(saved.path()).unwrap();
    let tokenizer = json!({
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "open": 3, "##ing": 4, "park": 5},
        },
    });
    Files::from([
        (CONFIG, config().to_string().into()),
        (TOKENIZER, tokenizer.to_string().into()),
        (WEIGHTS, fs::read(saved.path()).unwrap()),
    ])
}

/// What goes wrong when the hub sends the weights.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    CutShort,
    FlippedBit,
    Overloaded,
}

struct Hub {
    address: String,
    fault: Arc<Mutex<Fault>>,
    requests: Arc<Mutex<Vec<String>>>,
    cache: TempDir,
}

impl Hub {
    fn serving(files: Files) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            fault: Arc::new(Mutex::new(Fault::None)),
            requests: Arc::default(),
            cache: tempdir().unwrap(),
        };
        let (fault, requests) = (hub.fault.clone(), hub.requests.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                requests.lock().unwrap().push(head[0].clone());
                let reply = reply(&head[0], &files, *fault.lock().unwrap());
                stream.write_all(&reply).unwrap();
            }
        });
        hub
    }

    fn open(&self, name: &str) -> anyhow::Result<Encoder> {
        Encoder::open_with(name, &self.address, self.cache.path())
    }

    /// Checks that opening fails with `message`, and leaves nothing in the cache.
    fn refuses(&self, name: &str, message: &str) {
        let error = format!("{:#}", self.open(name).err().unwrap());
        assert!(error.contains(message), "{error}");
        assert_eq!(files_under(self.cache.path()), [] as [PathBuf; 0]);
    }
}

/// Like the real hub, gives a large file's checksum and redirects to where it is stored.
fn reply(request: &str, files: &Files, fault: Fault) -> Vec<u8> {
    let head = |status: &str, length: usize| {
        format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n")
            .into_bytes()
    };
    let path = request.split(' ').nth(1).unwrap();
    let mut body = match path.strip_prefix(&format!("/{NAME}/resolve/main/")) {
        Some(WEIGHTS) if fault == Fault::Overloaded => return head("503 Unavailable", 0),
        Some(WEIGHTS) if files.contains_key(WEIGHTS) => {
            let digest = Sha256::digest(&files[WEIGHTS]);
            let found = format!("302 Found\r\nlocation: /store\r\nx-linked-etag: \"{digest:x}\"");
            return head(&found, 0);
        }
        Some(file) if files.contains_key(file) => files[file].clone(),
        Some(_) => return head("404 Not Found", 0),
        None if path == "/store" => files[WEIGHTS].clone(),
        None => return head("401 Unauthorized", 0),
    };
    let length = body.len();
    match fault {
        _ if request.starts_with("HEAD") => body.clear(),
        Fault::CutShort if path == "/store" => body.truncate(length / 2),
        Fault::FlippedBit if path == "/store" => body[length - 4] ^= 1,
        _ => {}
    }
    [head("200 OK", length), body].concat()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        return vec![path.to_owned()];
    };
    entries
        .flat_map(|entry| files_under(&entry.unwrap().path()))
        .collect()
}

#[test]
fn a_model_is_downloaded_once_and_its_folder_works_too() {
    let hub = Hub::serving(tiny_model());
    let first = hub
        .open(NAME)
        .unwrap()
        .embed(&["opening"], &Silent)
        .unwrap();
    hub.requests.lock().unwrap().clear();

    let folder = hub.cache.path().join("models/museum--tiny");
    for name in [NAME, folder.to_str().unwrap()] {
        assert_eq!(
            hub.open(name)
                .unwrap()
                .embed(&["opening"], &Silent)
                .unwrap(),
            first
        );
    }
    assert!(hub.requests.lock().unwrap().is_empty());
}

#[test]
fn a_broken_download_leaves_nothing_and_the_next_one_works() {
    let hub = Hub::serving(tiny_model());
    for (fault, message) in [
        (Fault::CutShort, "download of model.safetensors failed"),
        (Fault::FlippedBit, "checksum"),
        (Fault::Overloaded, "status 503"),
    ] {
        *hub.fault.lock().unwrap() = fault;
        hub.refuses(NAME, message);
    }
    *hub.fault.lock().unwrap() = Fault::None;
    assert_eq!(hub.open(NAME).unwrap().dimensions(), 8);
}

#[test]
fn a_hub_that_hangs_up_is_reported_as_unreachable() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut hub = Hub::serving(Files::new());
    hub.address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    hub.refuses(NAME, "check the network");
}

#[test]
fn wrong_names_are_refused() {
    let hub = Hub::serving(tiny_model());
    hub.refuses("museum/tinny", "no public model of that name");
    for name in ["", "tiny", "../tiny", "./missing", "a/b/c", "a/b?c"] {
        hub.refuses(name, "neither a folder nor a model's name");
    }
}

#[test]
fn an_unsupported_model_is_refused_before_its_weights_are_fetched() {
    let dense = json!([{"type": "sentence_transformers.models.Dense"}]);
    for (file, contents, message) in [
        (CONFIG, json!({"model_type": "mpnet"}), "is \"mpnet\""),
        (MODULES, dense, "a \"Dense\" module"),
        (POOLING, json!({"pooling_mode_max_tokens": true}), "pools"),
    ] {
        let mut files = tiny_model();
        files.insert(file, contents.to_string().into());
        let hub = Hub::serving(files);
        hub.refuses(NAME, message);
        assert!(!hub.requests.lock().unwrap().concat().contains(WEIGHTS));
    }
}

#[test]
fn missing_and_damaged_files_are_named() {
    for file in [CONFIG, TOKENIZER, WEIGHTS] {
        let mut files = tiny_model();
        files.insert(file, b"<html>Sign in to the guest network</html>".into());
        Hub::serving(files).refuses(NAME, &format!("{file} is damaged"));
    }
    let mut files = tiny_model();
    files.remove(WEIGHTS);
    Hub::serving(files).refuses(NAME, "it has no model.safetensors");
}

#[test]
fn only_new_texts_are_embedded_and_a_damaged_cache_heals() {
    let hub = Hub::serving(tiny_model());
    let encoder = hub.open(NAME).unwrap();
    let cached = || files_under(&hub.cache.path().join("embeddings-v1"));
    let cached_texts = || {
        let bytes = cached()
            .into_iter()
            .map(|file| fs::read(file).unwrap().len());
        bytes.sum::<usize>() / (32 + 8 * 2)
    };
    let too_long = "park ".repeat(50);
    let texts = ["open", "parking", "", "open", &too_long];
    let first = encoder.embed(&texts, &Silent).unwrap();
    assert_eq!(cached_texts(), 4);
    assert_ne!(first[0], first[1]);

    let file = cached().remove(0);
    assert_eq!(
        encoder.embed(&["park", "parking"], &Silent).unwrap()[1],
        first[1]
    );
    assert_eq!(cached_texts(), 5);

    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 0x40;
    fs::write(&file, bytes).unwrap();
    assert_eq!(encoder.embed(&texts, &Silent).unwrap(), first);
    assert_eq!(cached_texts(), 5);
}

#[test]
fn the_vocabulary_lists_pieces_without_their_marks() {
    let encoder = Hub::serving(tiny_model()).open(NAME).unwrap();
    let pieces = encoder.vocabulary().unwrap();
    let pieces: Vec<_> = pieces.iter().map(|p| (&*p.text, p.continues)).collect();
    assert_eq!(pieces, [("open", false), ("ing", true), ("park", false)]);
}

#[test]
fn the_real_teacher_matches_its_published_outputs_whatever_the_batch() {
    let encoder = Encoder::open("sentence-transformers/all-MiniLM-L6-v2").unwrap();
    // The example in the README of sentence-transformers, past the cache.
    let texts = [
        "The weather is lovely today.",
        "It's so sunny outside!",
        "He drove to the stadium.",
    ];
    let ids = texts.map(|text| encoder.tokenizer.encode(text, true).unwrap());
    let alone = ids
        .each_ref()
        .map(|ids| encoder.bert.embed(&[ids.get_ids()]).unwrap().remove(0));
    for (a, b, published) in [(0, 1, 0.6660), (0, 2, 0.1046), (1, 2, 0.1411)] {
        let cosine: f32 = alone[a].iter().zip(&alone[b]).map(|(x, y)| x * y).sum();
        assert!(
            (cosine - published).abs() < 2e-4,
            "{cosine} for {published}"
        );
    }
    let crowd = encoder.bert.embed(&[ids[0].get_ids(); 49]).unwrap();
    assert!(crowd.iter().all(|vector| *vector == alone[0]));
}
