//! Turns C's pointers into references, or into the status that says why not.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::slice;

use crate::HCNN_ALIGNMENT;
use crate::status::{
    Failure, HCNN_MEMORY_TOO_SMALL, HCNN_MISALIGNED, HCNN_NULL_POINTER, HCNN_OUT_OF_RANGE,
};

pub fn check<T>(pointer: *const T) -> Result<(), Failure> {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(Failure(HCNN_NULL_POINTER)),
        (_, false) => Err(Failure(HCNN_MISALIGNED)),
        _ => Ok(()),
    }
}

pub unsafe fn shared<'a, T>(pointer: *const T) -> Result<&'a T, Failure> {
    // SAFETY: it is not null and is aligned, and the caller promises the rest.
    check(pointer).map(|()| unsafe { &*pointer })
}

pub unsafe fn exclusive<'a, T>(pointer: *mut T) -> Result<&'a mut T, Failure> {
    // SAFETY: as for `shared`.
    check(pointer).map(|()| unsafe { &mut *pointer })
}

/// A place for a result, which C may not have initialised.
pub unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Failure> {
    // SAFETY: as for `shared`.
    unsafe { exclusive(pointer.cast()) }
}

/// Writes up to `capacity` of `items` to `array`, and returns how many.
pub unsafe fn fill<T>(
    array: *mut T,
    capacity: usize,
    items: impl Iterator<Item: Into<T>>,
) -> Result<usize, Failure> {
    // Checked even with no items, so that a mistake does not wait for a rare reply.
    if capacity != 0 {
        check(array)?;
    }
    let mut count = 0;
    for item in items.take(capacity) {
        // SAFETY: the caller promises room for `capacity` items.
        unsafe { array.add(count).write(item.into()) };
        count += 1;
    }
    Ok(count)
}

pub unsafe fn byte_slice<'a>(pointer: *const c_void, size: usize) -> Result<&'a [u8], Failure> {
    check(pointer)?;
    if isize::try_from(size).is_err() {
        return Err(Failure(HCNN_OUT_OF_RANGE));
    }
    // SAFETY: as for `shared`.
    Ok(unsafe { slice::from_raw_parts(pointer.cast(), size) })
}

/// As [`byte_slice`], but no bytes need no pointer, as an empty `std::string_view` has none.
pub unsafe fn maybe_empty<'a>(pointer: *const c_void, size: usize) -> Result<&'a [u8], Failure> {
    match size {
        0 => Ok(&[]),
        // SAFETY: as for `shared`.
        _ => unsafe { byte_slice(pointer, size) },
    }
}

/// The start of the caller's memory as a place for a `T`, if it has `needed` bytes.
pub fn place<T>(memory: *mut c_void, size: usize, needed: usize) -> Result<*mut T, Failure> {
    const { assert!(align_of::<T>() <= HCNN_ALIGNMENT) };
    check(memory)?;
    if !memory.addr().is_multiple_of(HCNN_ALIGNMENT) {
        return Err(Failure(HCNN_MISALIGNED));
    }
    if size < needed {
        return Err(Failure(HCNN_MEMORY_TOO_SMALL));
    }
    Ok(memory.cast())
}
