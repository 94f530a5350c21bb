//! The small file that names a trace and says how the others are laid out.

use std::io::Read;

use super::fields::Fields;
use super::{damaged, records};
use crate::{Error, ErrorKind, Result};

/// More than any anchor needs for the fields that are read.
const MOST_BYTES: u64 = 1 << 20;

pub(super) struct Anchor {
    pub(super) version: String,
    pub(super) event_chunk_bytes: u64,
    pub(super) definition_chunk_bytes: u64,
    pub(super) machine: String,
    pub(super) creator: String,
    pub(super) description: String,
}

impl Anchor {
    pub(super) fn read(file: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        file.take(MOST_BYTES).read_to_end(&mut bytes)?;
        let has_name = bytes.get(2..7) == Some(b"OTF2\0");
        let Some(fields) = Fields::after_magic(&bytes).filter(|_| has_name) else {
            return Err(Error::new(
                ErrorKind::NotAReport,
                "this is not the anchor of an OTF2 trace",
            ));
        };
        let (anchor, storage) = Self::parse(fields).map_err(|_| damaged("the file is cut off"))?;
        let unsupported = |cause| Err(Error::new(ErrorKind::Unsupported, cause));
        match storage {
            [2, _] => unsupported(
                "traces in SIONlib containers cannot be read; record with SCOREP_TRACING_USE_SION=no",
            ),
            [1, 2] => unsupported("compressed OTF2 traces cannot be read"),
            [1, 1] if anchor.has_room_in_chunks() => Ok(anchor),
            _ => Err(damaged("the anchor describes no layout that OTF2 has")),
        }
    }

    fn has_room_in_chunks(&self) -> bool {
        self.event_chunk_bytes.min(self.definition_chunk_bytes) > records::HEADER_BYTES
    }

    /// With the numbers of the substrate and of the compression.
    fn parse(mut fields: Fields<'_>) -> Result<(Self, [u8; 2])> {
        // The name, and the versions of the anchor and of the records.
        fields.bytes(7)?;
        let version = format!("{}.{}.{}", fields.byte()?, fields.byte()?, fields.byte()?);
        let (event_chunk_bytes, definition_chunk_bytes) = (fields.fixed(8)?, fields.fixed(8)?);
        let storage = [fields.byte()?, fields.byte()?];
        // The numbers of locations and of definitions.
        fields.bytes(16)?;
        let anchor = Self {
            version,
            event_chunk_bytes,
            definition_chunk_bytes,
            machine: fields.text()?.into(),
            creator: fields.text()?.into(),
            description: fields.text()?.into(),
        };
        Ok((anchor, storage))
    }
}
