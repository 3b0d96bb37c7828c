//! The public key that a model must be signed for, from `HCNN_PUBLIC_KEY` at build time.

use hcnn::update::Updater;

const DIGITS: Option<&str> = option_env!("HCNN_PUBLIC_KEY");

#[cfg(feature = "signatures")]
pub static KEY: [u8; 32] = {
    let digits = DIGITS.expect("set HCNN_PUBLIC_KEY to what `trainer keygen` printed");
    from_hexadecimal(digits).expect("HCNN_PUBLIC_KEY needs 64 hexadecimal digits")
};

#[cfg(feature = "signatures")]
pub const fn from_hexadecimal<const N: usize>(mut digits: &str) -> Option<[u8; N]> {
    let (mut bytes, mut place) = ([0; N], 0);
    while place < N
        && let Some((pair, rest)) = digits.split_at_checked(2)
        && let Ok(byte) = u8::from_str_radix(pair, 16)
    {
        bytes[place] = byte;
        (place, digits) = (place + 1, rest);
    }
    if place == N && digits.is_empty() {
        Some(bytes)
    } else {
        None
    }
}

pub fn require_signature(_updater: &mut Updater) {
    #[cfg(feature = "signatures")]
    _updater.installer().require_signature(&KEY);
}

// A forgotten feature must not leave a device open. On a computer, the kiosk is only under test.
const _: () = assert!(
    DIGITS.is_none() || cfg!(any(feature = "signatures", unix, windows)),
    "HCNN_PUBLIC_KEY is set, so build with `--features kiosk/signatures`"
);
