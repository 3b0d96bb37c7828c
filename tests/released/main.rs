//! Programs written against release 0.1.0, which use every public item that is not hidden.
//!
//! Most of the checking is the compiler's. If a change breaks these, it breaks users' programs
//! too: mend the library, and only ever add here.

/// Compiles only if each type has these traits, and those that the compiler grants.
macro_rules! implements {
    ($($type:ty),+ => $($traits:tt)*) => {
        const _: () = {
            use std::panic::{RefUnwindSafe, UnwindSafe};
            const fn check<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + $($traits)*>() {}
            $(check::<$type>();)+
        };
    };
}

/// Compiles only if the type has these public fields, of exactly these types.
macro_rules! has_fields {
    ($type:ty { $($field:tt: $field_type:ty),+ $(,)? }) => {
        $(let _: fn(&mut $type) -> *mut $field_type = |value| &raw mut value.$field;)+
    };
}

mod engine;
mod trainer;
mod update;

/// A blob that the release wrote.
const BLOB: &[u8] = include_bytes!("../../trainer/tests/stored/default.hcnn");
