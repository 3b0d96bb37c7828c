//! How `trainer.toml` and the command line combine.

use crate::folder::Folder;

#[test]
fn settings_that_a_named_file_leaves_out_get_a_note() {
    let folder = Folder::new();
    let notes = |typed| folder.run(typed, 0)[1].contains("trainer.toml");
    folder.write("trainer.toml", "fit.seed = 2\nexport.threshold = 0.5");
    assert!(notes("fit q.csv --epochs 1") && !notes("fit q.csv --epochs 1 --seed 3"));
    assert!(notes("export model.ckpt") && !notes("export model.ckpt --threshold 0"));
    assert!(!notes("check q.csv"));
}

#[test]
fn a_bad_value_is_traced_to_the_file_before_any_data_is_read() {
    let folder = Folder::new();
    for (line, commands) in [
        ("fit.epochs = 0", ["fit", "eval"]),
        ("export.threshold = 2.0", ["export", "eval"]),
        ("read.encoding = \"x\"", ["fit", "check"]),
    ] {
        folder.write("trainer.toml", &format!("data = [\"missing.csv\"]\n{line}"));
        for typed in commands {
            let [_, error] = folder.run(typed, 2);
            assert!(
                error.starts_with("error: trainer.toml: "),
                "{typed}: {error}"
            );
        }
    }
    assert!(!folder.run("fit q.csv --epochs 0", 2)[1].contains("error: trainer.toml"));
}

#[test]
fn the_training_fold_is_not_read_again_as_dev_or_test() {
    let folder = Folder::new();
    folder.write(
        "f.csv",
        "text,label,fold\nopen,a,train\nshop,b,train\nshops,b,dev\nopens,a,test\n",
    );
    let [_, notes] = folder.run("fit f.csv --dev f.csv --fold train --epochs 1", 0);
    // The one dev question was read, and no training question with it.
    assert!(
        notes.contains("dev questions with answers, not 1,"),
        "{notes}"
    );
    assert!(!notes.contains("left out"), "{notes}");
    folder.output("check f.csv --test f.csv --fold train");
}
