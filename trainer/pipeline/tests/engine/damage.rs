//! No blob makes core panic, and a damaged one is refused by its cause.

use hcnn::format::{Body, Header, Info, Network, Section, Tag};
use hcnn::{Error, Model};
use hcnn_pipeline::run::Runner;

use crate::models::*;

fn sample() -> Vec<u8> {
    blob(&network(shapes()[1]), PRECISIONS[2], true)
}

fn sealed(sections: &[u8]) -> Vec<u8> {
    [&Header::for_sections(2, sections).to_bytes()[..], sections].concat()
}

fn refusal(blob: &[u8]) -> Option<Error> {
    Model::from_bytes(blob).err()
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let mut blob = sample();
    for given in 0..blob.len() {
        let needed = if given < Header::SIZE {
            Header::SIZE
        } else {
            blob.len()
        };
        assert_eq!(
            refusal(&blob[..given]),
            Some(Error::Truncated { needed, given })
        );
    }
    for bit in 0..8 * blob.len() {
        blob[bit / 8] ^= 1 << (bit % 8);
        let error = refusal(&blob).expect("a flipped bit was accepted");
        assert!(bit / 8 < Header::SIZE || error == Error::Damaged);
        blob[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn each_cause_is_named() {
    assert_eq!(refusal(&[0xFF; 99]), Some(Error::Erased));
    assert_eq!(refusal(&[0; 99]), Some(Error::Erased));
    assert_eq!(
        refusal(b"question,answer\nHello,hi"),
        Some(Error::NotAModel)
    );
    let mut newer = sample();
    newer[4] = 3;
    assert_eq!(
        refusal(&newer),
        Some(Error::UnsupportedVersion { found: 3 })
    );
    assert!(matches!(
        refusal(&sections(3).finish()),
        Some(Error::MissingSection(_))
    ));

    let mut twice = sections(7);
    twice.add(&Info {
        content_version: "",
        decline_text: "",
    });
    assert_eq!(
        refusal(&twice.finish()),
        Some(Error::InvalidSection(Info::TAG))
    );
    for number in [f32::NAN, f32::INFINITY, -1e30] {
        let mut network = network(shapes()[0]);
        network.vectors_mut()[3] = number;
        let blob = blob(&network, PRECISIONS[0], false);
        assert_eq!(refusal(&blob), Some(Error::InvalidSection(Network::TAG)));
    }
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let (blob, tag) = (sample(), Tag(*b"NEXT"));
    let extended = |required| {
        let section = postcard::to_stdvec(&Section {
            tag,
            required,
            body: b"later",
        })
        .unwrap();
        sealed(&[&section, &blob[Header::SIZE..]].concat())
    };
    assert_eq!(
        ask(&extended(false), QUESTIONS[0]),
        ask(&blob, QUESTIONS[0])
    );
    assert_eq!(refusal(&extended(true)), Some(Error::UnknownSection(tag)));
    assert!(Error::UnknownSection(tag).to_string().contains("NEXT"));
}

#[test]
fn a_mutated_blob_with_a_corrected_checksum_is_refused_or_answers() {
    let mut random = fastrand::Rng::with_seed(4);
    let (mut refused, mut answered) = (0, 0);
    for (shape, precision) in shapes().into_iter().zip(PRECISIONS.into_iter().cycle()) {
        let blob = blob(&network(shape), precision, true);
        for _ in 0..1000 {
            let mut sections = blob[Header::SIZE..].to_vec();
            for _ in 0..random.usize(1..6) {
                let (position, any) = (random.usize(..sections.len()), random.u8(..));
                sections[position] = [0, 1, 0x7F, 0x80, 0xFF, any][random.usize(..6)];
            }
            let blob = sealed(&sections);
            let Ok(model) = Model::from_bytes(&blob) else {
                refused += 1;
                continue;
            };
            let numbers = Runner::new(&model, None)
                .ask(QUESTIONS[1].as_bytes(), numbers)
                .unwrap();
            assert!(
                numbers.iter().all(|number| (0.0..=1.0).contains(number)),
                "{numbers:?}"
            );
            answered += 1;
        }
    }
    assert!(
        refused > 1000 && answered > 1000,
        "{refused} refused, {answered} answered"
    );
}

#[test]
fn the_documents_worked_bytes_are_what_the_trainer_writes() {
    let blob = sample();
    assert_eq!(blob[..8], *b"HCNN\x02\0\0\0");
    assert_eq!(blob[Header::SIZE..][..11], *b"INFO\x00\x05\x011\x02no");
}
