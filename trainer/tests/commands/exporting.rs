//! `export` and `inspect`.

use crate::folder::Folder;

#[test]
fn a_model_is_never_larger_than_asked_and_the_stated_smallest_size_works() {
    let folder = Folder::starter();
    folder.output("fit --epochs 5");
    for options in ["", " --weights f32", " --labels-only", " --only network"] {
        let [_, error] = folder.run(&format!("export --max-size 500{options}"), 1);
        let (_, smallest) = error
            .split_once("the smallest size that works is ")
            .expect(&error);
        let smallest: usize = smallest.split_once("KiB").unwrap().0.parse().unwrap();
        folder.run(
            &format!("export --max-size {}KiB{options}", smallest - 1),
            1,
        );
        for bytes in [0, 8_001, 20 << 10].map(|more| smallest * 1024 + more) {
            folder.output(&format!("export --max-size {bytes}{options}"));
            assert!(
                folder.bytes("model.hcnn").len() <= bytes,
                "{bytes}{options}"
            );
        }
    }
}

#[test]
fn each_precision_is_stored_as_asked_and_answers() {
    let folder = Folder::with_model();
    for weights in ["f32", "int8", "int4", "int2"] {
        folder.output(&format!("export --weights {weights} --only network"));
        let description = folder.json("inspect model.hcnn");
        assert_eq!(description["network"]["weights"], weights);
        assert_eq!(description["size_bytes"], folder.bytes("model.hcnn").len());
        assert_eq!(folder.json("eval model.hcnn q.csv")["accuracy"], 1.0);
    }
}

#[test]
fn the_command_line_overrides_the_project_file() {
    let folder = Folder::with_model();
    let options = "[export]\nmax-size = 16000\nthreshold = 0.75\ncontent-version = \"spring\"\n\
        decline-text = \"Keine Ahnung.\"\nlabels-only = true\n";
    folder.write("trainer.toml", options);
    folder.output("export --threshold 0.125");
    let description = folder.json("inspect model.hcnn");
    assert_eq!(description["threshold"], 0.125);
    assert_eq!(description["content_version"], "spring");
    assert_eq!(folder.json("ask model.hcnn dog")["text"], "dogs");
    assert_eq!(folder.json("ask model.hcnn zzz")["text"], "Keine Ahnung.");
}

#[test]
fn a_bad_file_is_named_and_costs_no_model() {
    let folder = Folder::with_model();
    let (checkpoint, model) = (folder.bytes("model.ckpt"), folder.bytes("model.hcnn"));
    let write = |name: &str, bytes: &[u8], change: Option<usize>| {
        let mut bytes = bytes.to_vec();
        change.into_iter().for_each(|position| bytes[position] += 1);
        std::fs::write(folder.0.path().join(name), bytes).unwrap();
    };
    folder.write("mine.h", "#pragma once\n");
    write("short.ckpt", &checkpoint[..200], None);
    write("newer.ckpt", &checkpoint, Some(4));
    write("short.hcnn", &model[..200], None);
    write("newer.hcnn", &model, Some(4));
    write("damaged.hcnn", &model, Some(16));
    for (typed, status, cause) in [
        ("export short.ckpt", 1, "truncated"),
        ("export newer.ckpt", 1, "update the trainer"),
        ("export q.csv", 1, "not a checkpoint"),
        ("export absent.ckpt", 1, "trainer fit"),
        ("export --max-size lots", 2, "256KiB"),
        ("export --threshold 2", 2, "0 to 1"),
        ("export -o model.ckpt", 2, "is an input"),
        ("export -o test.csv", 2, "did not write it"),
        ("fit q.csv -o test.csv", 2, "did not write it"),
        ("fit q.csv -o model.hcnn", 2, "did not write it"),
        ("export --format c -o model.hcnn", 2, "did not write it"),
        ("export newer.ckpt -o model.ckpt", 2, "did not write it"),
        ("export -o mine.c", 2, "mine.h exists"),
        ("inspect short.hcnn", 1, "truncated"),
        ("inspect newer.hcnn", 1, "newer"),
        ("inspect damaged.hcnn", 1, "damaged"),
        ("ask model.ckpt dog", 1, "is a checkpoint"),
    ] {
        let [_, error] = folder.run(typed, status);
        assert!(error.contains(cause), "{typed}: {error}");
    }
    assert!(folder.bytes("model.hcnn") == model);
}

#[test]
fn the_network_gets_the_bytes_that_the_index_leaves() {
    let folder = Folder::with_model();
    let words = |size: &str| {
        folder.output(&format!("export --weights int4 --max-size {size}"));
        folder.json("inspect model.hcnn")["network"]["words"].as_u64()
    };
    let all = words("1MiB");
    let needed = folder.bytes("model.hcnn").len();
    assert_eq!(words(&(needed + 100).to_string()), all);
}

#[test]
fn a_network_that_is_not_worth_its_time_is_left_out_unless_asked_for() {
    let folder = Folder::starter();
    folder.output("fit --dimensions 200 --epochs 1");
    let [shown, notes] = folder.run("export", 0);
    assert!(notes.contains("the model has no network"), "{notes}");
    assert!(
        shown.contains("engine parts     index,key-words,small-talk,clock\n"),
        "{shown}"
    );
    assert!(folder.output("export --weights int8").contains("d 200"));
}

#[test]
fn a_board_with_too_little_ram_for_the_network_gets_the_index() {
    let folder = Folder::starter();
    folder.output("fit --sentence-window 64 --dimensions 48");
    let [_, notes] = folder.run("export --board hifive1", 0);
    assert!(notes.contains("hifive1 has too little RAM"), "{notes}");
    assert!(folder.json("inspect model.hcnn")["network"].is_null());
    let [_, error] = folder.run("export --board hifive1 --weights int8", 1);
    assert!(error.contains("a board with more RAM"), "{error}");
}

#[test]
fn a_board_of_ones_own_sets_the_budget_and_the_place_in_a_uf2_file() {
    let folder = Folder::starter();
    folder.output("fit --epochs 5");
    let describe = |more: &str| {
        let board = "[export.own-board]\nname = 'lobby panel'\nslot = '48KiB'";
        folder.write(
            "trainer.toml",
            &format!("data = ['questions.csv']\ntables = ['directory.csv']\n{board}\n{more}"),
        );
    };
    describe("workspace = 16");
    assert!(folder.run("export", 1)[1].contains("lobby panel has 16"));
    folder.output("export --board microbit");
    describe("workspace = '8KiB'");
    assert!(folder.run("export --format uf2", 2)[1].contains("lobby panel takes no UF2"));
    for command in ["export", "keygen", "sign model.hcnn --key signing-key.pem"] {
        folder.output(command);
    }
    assert!(folder.bytes("signed.hcnn").len() <= 48 * 1024);

    let place = |options: &str| {
        folder.output(&format!("export --format uf2{options}"));
        let words = folder.bytes("model.uf2");
        [3, 7].map(|word| u32::from_le_bytes(words.as_chunks().0[word]))
    };
    describe("workspace = '8KiB'\naddress = 0x80000\nuf2-family = 0xADA52840");
    assert_eq!(place(""), [0x8_0000, 0xADA5_2840]);
    assert_eq!(place(" --board pico"), [0x1004_0000, 0xE48B_FF56]);
    assert_eq!(place(" --board pico2"), [0x1004_0000, 0xE48B_FF57]);
    describe("workspace = '8KiB'\naddress = 0x80001\nuf2-family = 1");
    assert!(folder.run("export --format uf2", 2)[1].contains("multiple of 0x1000"));
}

#[test]
fn exact_questions_do_not_crowd_out_the_index() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let mut sheet = "question,label\n".to_owned();
    for row in 0..4_000 {
        let word = String::from_iter([(); 7].map(|()| random.lowercase()));
        sheet += &format!("{word},a{}\n", row % 20);
    }
    folder.write("q.csv", &sheet);
    folder.output("fit q.csv --base none --epochs 1");
    folder.output("export --only index --max-size 16KiB");
    let blob = folder.bytes("model.hcnn");
    let index = hcnn_pipeline::blob::section::<hcnn::format::Index<'_>>(&blob);
    assert!(index.unwrap().entries.len() > 4 << 10);
}
