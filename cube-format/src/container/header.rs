//! One tar header, in both directions.

use std::ops::Range;

use super::BLOCK;
use crate::{Error, Result};

pub(super) type Block = [u8; BLOCK as usize];

/// The two zero blocks that end an archive.
pub const END: [u8; 1024] = [0; 1024];

const NAME: Range<usize> = 0..100;
const SIZE: Range<usize> = 124..136;
const MODIFIED: Range<usize> = 136..148;
const CHECKSUM: Range<usize> = 148..156;
const KIND: usize = 156;
const LINK: Range<usize> = 157..257;
/// In a POSIX header, the folders of a name that is too long for its own field.
const PREFIX: Range<usize> = 345..500;
const MAGIC: Range<usize> = 257..262;
/// From this size on, CubeLib expects a pax record.
const PAX_SIZE: u64 = 0x1_FFFF_FFFF;

fn checksum(block: &Block) -> u64 {
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>();
    sum(block) - sum(&block[CHECKSUM]) + 8 * u64::from(b' ')
}

fn block(name: &[u8], kind: u8, size: u64, modified: u64) -> Block {
    let mut block = [0; BLOCK as usize];
    let mut put = |at: usize, bytes: &[u8]| block[at..at + bytes.len()].copy_from_slice(bytes);
    put(NAME.start, &name[..name.len().min(NAME.len())]);
    put(NAME.end, b"0000644\x000377777\x000377777\0");
    put(SIZE.start, format!("{:011o}", size.min(PAX_SIZE)).as_bytes());
    put(MODIFIED.start, format!("{:011o}", modified.min(PAX_SIZE)).as_bytes());
    put(KIND, &[kind]);
    put(MAGIC.start, b"ustar\x0000nouser");
    put(297, b"users");
    let sum = format!("{:06o}\0 ", checksum(&block));
    block[CHECKSUM].copy_from_slice(sum.as_bytes());
    block
}

/// What precedes a member: one block, or three if the member has 8 GiB or more.
///
/// `modified` counts seconds from 1970. Fails if the name is empty, too long or holds a NUL.
pub fn header(name: &str, size: u64, modified: u64) -> Result<Vec<u8>> {
    if name.is_empty() || name.len() >= NAME.len() || name.contains('\0') {
        return Err(Error::invalid(format!("the member name {name:?} must have 1 to 99 bytes")));
    }
    let mut bytes = Vec::new();
    if size >= PAX_SIZE {
        let record = format!(" size={size}\n");
        let record = format!("{}{record}", record.len() + 2);
        let pax_name = format!("PaxHeader/{name}");
        bytes.extend(block(pax_name.as_bytes(), b'x', record.len() as u64, modified));
        bytes.extend(record.as_bytes());
        bytes.resize(2 * BLOCK as usize, 0);
    }
    bytes.extend(block(name.as_bytes(), b'0', size, modified));
    Ok(bytes)
}

/// What follows a member of `size` bytes that is not the last.
///
/// After a member that fills its last block, CubeLib skips one more. An empty pax header takes
/// that place, since other readers ignore it. They reject it at the end of an archive, so the last
/// member must avoid such a size.
pub fn padding(size: u64) -> Vec<u8> {
    if size != 0 && size.is_multiple_of(BLOCK) {
        return block(b"PaxHeader/padding", b'g', 0, 0).to_vec();
    }
    vec![0; (size.next_multiple_of(BLOCK) - size) as usize]
}

#[derive(Debug)]
pub(super) struct Header {
    pub(super) name: String,
    pub(super) kind: u8,
    /// The member that a link stands for.
    pub(super) link: String,
    pub(super) size: u64,
    pub(super) has_valid_checksum: bool,
}

impl Header {
    pub(super) fn parse(block: &Block) -> Option<Self> {
        if block[MAGIC] != *b"ustar" {
            return None;
        }
        // Some CubeW releases count the checksum field as seven blanks and a NUL.
        let stated = number(&block[CHECKSUM]);
        let has_valid_checksum = [0, 32].iter().any(|less| stated == Some(checksum(block) - less));
        let mut path = name(&block[NAME]);
        if block[MAGIC.end] == 0 && block[PREFIX.start] != 0 {
            path = name(format!("{}/{path}", name(&block[PREFIX])).as_bytes());
        }
        Some(Self {
            name: path,
            kind: block[KIND],
            link: name(&block[LINK]),
            size: number(&block[SIZE])?,
            has_valid_checksum,
        })
    }
}

pub(super) fn name(field: &[u8]) -> String {
    let name = field.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(name.strip_prefix(b"./").unwrap_or(name)).into_owned()
}

/// Octal digits or, as GNU tar writes large sizes, big-endian bytes after a set top bit.
fn number(field: &[u8]) -> Option<u64> {
    if let [0x80, digits @ ..] = field {
        return digits.iter().try_fold(0u64, |sum, &b| Some(sum.checked_mul(256)? | u64::from(b)));
    }
    u64::from_str_radix(str::from_utf8(field).ok()?.trim_matches(['\0', ' ']), 8).ok()
}
