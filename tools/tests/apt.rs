//! Set-up's choice between installing and unpacking, against mocks of Debian's tools.
#![cfg(unix)]

use std::process::Command;
use std::{env, fs};

use xtask::apt::Apt;
use xtask::process::{output, root};

const NEW: &str = "Inst libfdt1 (1.6 Debian:12/stable [amd64]) []
Inst emulator (1:7.2 Debian:12/stable [amd64])
Conf emulator (1:7.2 Debian:12/stable [amd64])";

/// Supplies `emulator`. Returns the calls of `apt-get` after the simulation, and whether the
/// program then runs from the cache.
fn supply(simulation: &str, may_install: bool) -> (Vec<String>, bool) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("simulation"), simulation).unwrap();
    if !may_install {
        fs::write(folder.join("forbidden"), "").unwrap();
    }
    let mocks = root().join("tools/tests/mocks");
    let system = env::var_os("PATH").unwrap();
    let path = [folder.to_owned(), mocks].into_iter();
    let apt = Apt {
        search_path: env::join_paths(path.chain(env::split_paths(&system))).unwrap(),
        folder: folder.join("Jo's $cache"),
    };
    apt.supply("emulator", &["emulator"]).unwrap();

    let log = fs::read_to_string(folder.join("log")).unwrap();
    assert!(log.starts_with("--simulate install"), "{log}");
    let said = output(Command::new(apt.folder.join("bin/emulator")).arg("a b"));
    let expected = format!("a b {}/unpacked/emulator/usr/lib/", apt.folder.display());
    let calls = log.lines().skip(1).map(str::to_owned).collect();
    (calls, said.is_ok_and(|said| said.starts_with(&expected)))
}

// One test, because a script cannot be run while another thread's child holds it open.
#[test]
fn what_only_adds_is_installed_and_all_else_is_unpacked() {
    let (calls, is_unpacked) = supply(NEW, true);
    assert!(calls.len() == 1 && !is_unpacked, "{calls:?}");
    assert!(calls[0].ends_with("--no-upgrade --yes --no-remove emulator"));

    for (harm, also) in [
        ("Remv emulator-utils [1:10.0]", ""),
        ("Purg emulator-utils [1:10.0]", ""),
        ("Inst libz [1] (2 Debian:12/stable [amd64])", "libz=2 "),
        ("Inst libz [3] (2 Debian:12/stable [amd64])", "libz=2 "),
    ] {
        let download = format!("-qq download {also}libfdt1=1.6 emulator=1:7.2");
        let supplied = supply(&format!("{harm}\n{NEW}"), true);
        assert_eq!(supplied, (vec![download], true), "{harm}");
    }

    let (calls, is_unpacked) = supply(NEW, false);
    assert!(calls.len() == 2 && is_unpacked, "{calls:?}");
}
