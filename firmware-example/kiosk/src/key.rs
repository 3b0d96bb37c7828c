//! The public key that a model must be signed for, from `HCNN_PUBLIC_KEY` at build time.

use hcnn::update::Updater;

const DIGITS: Option<&str> = option_env!("HCNN_PUBLIC_KEY");

#[cfg(feature = "signatures")]
pub fn require_signature(updater: &mut Updater) {
    static KEY: [u8; 32] = {
        let mut digits = DIGITS.expect("set HCNN_PUBLIC_KEY to what `trainer keygen` printed");
        let mut key = [0; 32];
        let mut place = 0;
        assert!(digits.len() == 64, "HCNN_PUBLIC_KEY needs 64 digits");
        while let Some((pair, rest)) = digits.split_at_checked(2) {
            let Ok(byte) = u8::from_str_radix(pair, 16) else {
                panic!("HCNN_PUBLIC_KEY is not hexadecimal");
            };
            key[place] = byte;
            (place, digits) = (place + 1, rest);
        }
        key
    };
    updater.installer().require_signature(&KEY);
}

#[cfg(not(feature = "signatures"))]
pub fn require_signature(_: &mut Updater) {}

// A forgotten feature must not leave a device open. On a computer, the kiosk is only under test.
const _: () = assert!(
    DIGITS.is_none() || cfg!(any(feature = "signatures", unix, windows)),
    "HCNN_PUBLIC_KEY is set, so build with `--features kiosk/signatures`"
);
