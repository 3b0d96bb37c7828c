//! Reading and writing files loses nothing, and fails early.

use hcnn_pipeline::read::limits::MAX_FILE_BYTES;
use hcnn_trainer::ReadOptions;

use crate::folder::Folder;

#[test]
fn a_huge_file_is_refused_by_its_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    let error = hcnn_trainer::read(&[file.path().to_owned()], &ReadOptions::default()).unwrap_err();
    assert!(error.to_string().contains("more than 512 MiB"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with_model();
    let path = folder.0.path().join("model.hcnn");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    folder.output("export");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

/// Not even root can make a file there.
#[cfg(target_os = "linux")]
#[test]
fn an_unwritable_folder_is_found_before_anything_is_read() {
    let [read, error] = Folder::new().run("fit q.csv -o /proc/model.ckpt", 1);
    assert!(read.is_empty() && error.contains("cannot write"), "{error}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_during_a_write_leaves_only_the_old_file() {
    let folder = Folder::with_model();
    let files = || {
        (
            folder.0.path().read_dir().unwrap().count(),
            folder.bytes("model.ckpt"),
        )
    };
    let before = files();
    // Passing the limit on a file's size raises a signal in the middle of the write.
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" fit q.csv --seed 2";
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_trainer")])
        .current_dir(&folder.0);
    assert_eq!(shell.output().unwrap().status.code(), None);
    assert!(files() == before);
}
