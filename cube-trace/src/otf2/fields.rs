//! The numbers and texts that records are made of.

use std::borrow::Cow;

use cube_format::ByteOrder;

use super::damaged;
use crate::{Error, Result};

/// An id that refers to nothing.
pub(super) const UNDEFINED: u32 = u32::MAX;

/// Marks a length of eight bytes, and a compressed integer that is all ones.
pub(super) const ESCAPE: u8 = 0xFF;

/// Bytes that are read from the front.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8], is_big_endian: bool) -> Self {
        Self { rest: bytes, is_big_endian }
    }

    pub(super) fn is_big_endian(&self) -> bool {
        self.is_big_endian
    }

    /// What follows the two bytes with which an anchor or a chunk starts, if it does.
    pub(super) fn after_magic(bytes: &'a [u8]) -> Option<Self> {
        let [3, order @ (0x42 | 0x23), rest @ ..] = bytes else { return None };
        Some(Self { rest, is_big_endian: *order == 0x23 })
    }

    pub(super) fn len(&self) -> usize {
        self.rest.len()
    }

    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(count) else {
            return Err(too_short());
        };
        self.rest = rest;
        Ok(taken)
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    /// An integer of one to eight bytes.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: usize) -> Result<u64> {
        let bytes = self.bytes(width)?;
        Ok(if self.is_big_endian { ByteOrder::Big } else { ByteOrder::Little }.read(bytes))
    }

    #[inline(always)]
    fn compressed(&mut self, widest: u8) -> Result<u64> {
        match self.byte()? {
            0 => Ok(0),
            1 => Ok(self.byte()?.into()),
            ESCAPE => Ok(u64::MAX),
            width if width <= widest => self.fixed(width.into()),
            width => Err(too_wide(widest, width)),
        }
    }

    #[inline]
    pub(super) fn u32(&mut self) -> Result<u32> {
        Ok(self.compressed(4)? as u32)
    }

    #[inline]
    pub(super) fn u64(&mut self) -> Result<u64> {
        self.compressed(8)
    }

    /// A size or another number, unless it is all ones, which stands for "undefined".
    #[inline]
    pub(super) fn defined_u64(&mut self) -> Result<Option<u64>> {
        Ok(Some(self.u64()?).filter(|&number| number != u64::MAX))
    }

    pub(super) fn i64(&mut self) -> Result<i64> {
        Ok(self.u64()? as i64)
    }

    pub(super) fn text(&mut self) -> Result<Cow<'a, str>> {
        let length = memchr::memchr(0, self.rest).unwrap_or(self.rest.len());
        Ok(String::from_utf8_lossy(&self.bytes(length + 1)?[..length]))
    }

    /// A field that older versions of the format lack.
    pub(super) fn newer<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        (!self.rest.is_empty()).then(|| read(self)).transpose()
    }

    /// `count` fields. The list grows as they come, since the count may be wrong.
    pub(super) fn list<T>(
        &mut self,
        count: u64,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }
}

#[cold]
fn too_short() -> Error {
    damaged("a record ends before its last field")
}

#[cold]
fn too_wide(widest: u8, width: u8) -> Error {
    damaged(format!("a number of {widest} bytes is said to have {width}"))
}
