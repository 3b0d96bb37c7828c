//! `keygen` and `sign`. The device tests take their files to a board.

use crate::folder::Folder;

/// The first key of RFC 8032's test vectors, as OpenSSL writes it on Windows.
const RFC_KEY: &str = "-----BEGIN PRIVATE KEY-----\r\n\
    MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g\r\n\
    -----END PRIVATE KEY-----\r\n";

#[test]
fn a_key_is_private_and_is_never_replaced() {
    let folder = Folder::new();
    let public_key = folder.output("keygen");
    assert_ne!(folder.output("keygen other.pem"), public_key);
    assert!(folder.run("keygen", 1)[1].contains("--show"));
    assert_eq!(folder.output("keygen --show"), public_key);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let file = folder.0.path().join("signing-key.pem").metadata().unwrap();
        assert_eq!(file.mode() & 0o077, 0);
    }

    folder.write("rfc.pem", RFC_KEY);
    assert_eq!(
        folder.output("keygen rfc.pem --show"),
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a\n"
    );
    let array = folder.output("keygen rfc.pem --show --c");
    assert!(
        array.contains("[32] = {0xd7, 0x5a, 0x98, 0x01, "),
        "{array}"
    );
}

#[test]
fn a_signed_model_answers_as_before_and_a_bad_key_is_named() {
    let folder = Folder::with_model();
    assert!(folder.run("sign model.hcnn", 1)[1].contains("signing-key = "));
    assert!(folder.run("sign model.hcnn --key q.csv", 1)[1].contains("q.csv: not an Ed25519"));
    folder.write("rfc.pem", RFC_KEY);
    folder.write("trainer.toml", "signing-key = 'rfc.pem'");
    folder.run("sign model.hcnn -o rfc.pem", 2);
    folder.output("sign model.hcnn");
    assert_eq!(
        folder.json("ask signed.hcnn dog"),
        folder.json("ask model.hcnn dog")
    );
}
