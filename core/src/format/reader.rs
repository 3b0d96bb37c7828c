//! Decodes a section field by field, with postcard.
//!
//! Postcard's own deserialiser repeats its varint loop and an error path at every field, which is a
//! sixth of a firmware's engine. Here each kind of value has one copy of that code, and a bad one
//! only spoils the reader, which is asked once at the end.

use core::fmt;

use serde::de::value::U32Deserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

type Result<T> = core::result::Result<T, Malformed>;

/// A body does not decode, or is the second of its kind. It carries no tag, as the caller knows
/// that, and passing a whole [`Error`](super::Error) up from each section costs code.
#[derive(Debug)]
pub(crate) struct Malformed;

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a malformed section")
    }
}

impl core::error::Error for Malformed {}

impl de::Error for Malformed {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

/// The value at the start of `bytes`, and the bytes after it.
#[inline(always)]
pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, &'a [u8])> {
    let mut reader = Reader(Some(bytes));
    T::deserialize(&mut reader).ok().zip(reader.0)
}

/// The bytes that are left, or `None` after a bad value.
struct Reader<'a>(Option<&'a [u8]>);

impl<'a> Reader<'a> {
    #[inline(never)]
    fn plain<T: Deserialize<'a> + Default>(&mut self) -> T {
        let taken = (self.0).and_then(|bytes| postcard::take_from_bytes(bytes).ok());
        let (value, rest) = taken.unzip();
        self.0 = rest;
        value.unwrap_or_default()
    }

    #[inline(never)]
    fn varint(&mut self, most: u32) -> u32 {
        let value = self.plain();
        self.0 = self.0.filter(|_| value <= most);
        value
    }

    #[inline(never)]
    fn bytes(&mut self) -> &'a [u8] {
        let length = self.varint(u32::MAX) as usize;
        let (bytes, rest) = (self.0.and_then(|own| own.split_at_checked(length))).unzip();
        self.0 = rest;
        bytes.unwrap_or_default()
    }

    #[inline(never)]
    fn text(&mut self) -> &'a str {
        let text = str::from_utf8(self.bytes()).ok();
        self.0 = text.and(self.0);
        text.unwrap_or_default()
    }
}

/// Defines the methods that give a visitor one value.
macro_rules! values {
    ($($method:ident => $visit:ident(|$reader:ident| $value:expr),)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
            let $reader = self;
            visitor.$visit($value)
        }
    )*};
}

impl<'a> de::Deserializer<'a> for &mut Reader<'a> {
    type Error = Malformed;

    values! {
        deserialize_bool => visit_bool(|reader| reader.varint(1) != 0),
        deserialize_u8 => visit_u8(|reader| reader.plain()),
        deserialize_u16 => visit_u16(|reader| reader.varint(u16::MAX.into()) as u16),
        deserialize_u32 => visit_u32(|reader| reader.varint(u32::MAX)),
        deserialize_f32 => visit_f32(|reader| reader.plain()),
        deserialize_bytes => visit_borrowed_bytes(|reader| reader.bytes()),
        deserialize_str => visit_borrowed_str(|reader| reader.text()),
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.varint(1) {
            0 => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    #[inline(always)]
    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self)
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_seq(self)
    }

    #[inline(always)]
    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self)
    }

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value> {
        Err(Malformed)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i64 u64 f64 char string byte_buf unit unit_struct seq tuple_struct map
        identifier ignored_any
    }
}

impl<'a> de::SeqAccess<'a> for Reader<'a> {
    type Error = Malformed;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        seed.deserialize(self).map(Some)
    }
}

impl<'a> de::EnumAccess<'a> for &mut Reader<'a> {
    type Error = Malformed;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant = U32Deserializer::new(self.varint(u32::MAX));
        Ok((seed.deserialize(variant)?, self))
    }
}

impl<'a> de::VariantAccess<'a> for &mut Reader<'a> {
    type Error = Malformed;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self)
    }

    fn struct_variant<V: Visitor<'a>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self)
    }
}
