//! Where each row of one metric lies in the file, from its index and the head of its data.

use std::ops::Range;

use cube_format::container::Member;
use cube_format::data::{self, Stream};
use cube_format::index::{self, RowSet};
use cube_format::{ByteOrder, ByteSource};

use crate::{Definitions, Result, damaged};

#[derive(Debug)]
pub(super) struct Layout {
    pub(super) order: ByteOrder,
    rows: RowSet,
    row_bytes: u64,
    /// The bytes after the marker or table.
    payload: Range<u64>,
    /// Each slot's zlib stream, if the member is compressed.
    streams: Option<Vec<Stream>>,
}

pub(super) fn read_index(
    bytes: &dyn ByteSource,
    member: &Member,
    cnode_count: usize,
) -> Result<(ByteOrder, RowSet)> {
    let mut content = vec![0; member.size().min(index::max_bytes(cnode_count)) as usize];
    bytes.read_at(member.range.start, &mut content)?;
    index::decode(&content, cnode_count)
}

/// False only for an index that is sound and lists nothing.
pub(super) fn lists_rows(
    bytes: &dyn ByteSource,
    index: &Member,
    definitions: &Definitions,
) -> bool {
    !read_index(bytes, index, definitions.cnodes().len()).is_ok_and(|(_, rows)| rows.is_empty())
}

/// False only for a data member that is a bare header, as CubeLib writes for a metric without rows.
pub(super) fn has_values(bytes: &dyn ByteSource, member: &Member) -> bool {
    let mut head = [0; data::COMPRESSED_MARKER.len()];
    let is_compressed =
        bytes.read_at(member.range.start, &mut head).is_ok() && head == data::COMPRESSED_MARKER;
    let header_bytes =
        if is_compressed { data::TABLE_START } else { data::PLAIN_MARKER.len() as u64 };
    member.size() > header_bytes
}

impl Layout {
    pub(super) fn read(
        bytes: &dyn ByteSource,
        member: &Member,
        (order, rows): (ByteOrder, RowSet),
        row_bytes: u64,
    ) -> Result<Self> {
        let mut head = [0; data::TABLE_START as usize];
        bytes.read_at(
            member.range.start,
            &mut head[..member.size().min(data::TABLE_START) as usize],
        )?;
        let mut layout =
            Self { order, rows, row_bytes, payload: member.range.clone(), streams: None };
        if head.starts_with(data::PLAIN_MARKER) {
            layout.payload.start += data::PLAIN_MARKER.len() as u64;
            let (has, needs) = (layout.payload_bytes(), layout.rows.len() as u64 * row_bytes);
            // In a mended member the last rows were never written, which the report warns of.
            if has < needs && !member.is_mended {
                return Err(damaged(format!("it has {has} bytes of values, but needs {needs}")));
            }
        } else if !head.starts_with(data::COMPRESSED_MARKER) {
            return Err(damaged("it does not start with CUBEX.DATA or ZCUBEX.DATA"));
        } else if !layout.rows.is_empty() && row_bytes > 0 {
            layout.read_table(bytes, data::decode_row_count(&head, order))?;
        }
        Ok(layout)
    }

    fn payload_bytes(&self) -> u64 {
        self.payload.end - self.payload.start
    }

    fn read_table(&mut self, bytes: &dyn ByteSource, count: u64) -> Result<()> {
        let table_bytes = count.saturating_mul(data::TABLE_ENTRY_BYTES);
        if table_bytes.saturating_add(data::TABLE_START) > self.payload_bytes() {
            return Err(damaged(format!("its table of {count} rows is cut off")));
        }
        let listed = self.rows.len();
        if count < listed as u64 {
            return Err(damaged(format!("it has {count} rows, but its index lists {listed}")));
        }
        let mut table = vec![0; table_bytes as usize];
        bytes.read_at(self.payload.start + data::TABLE_START, &mut table)?;
        self.payload.start += data::TABLE_START + table_bytes;
        let mut streams = vec![Stream::default(); count as usize];
        for (plain_offset, stream) in data::decode_table(&table, self.order) {
            if stream.size == 0 {
                continue;
            }
            let is_inside = stream.offset.saturating_add(stream.size) <= self.payload_bytes();
            let is_valid = is_inside && plain_offset.is_multiple_of(self.row_bytes);
            let slot = usize::try_from(plain_offset / self.row_bytes).ok().filter(|_| is_valid);
            let free = slot.and_then(|slot| streams.get_mut(slot)).filter(|entry| entry.size == 0);
            *free.ok_or_else(|| damaged("its table has an invalid entry"))? = stream;
        }
        self.streams = Some(streams);
        Ok(())
    }

    pub(super) fn is_compressed(&self) -> bool {
        self.streams.is_some()
    }

    /// Whether a plain member has the row at a position, which would then lie at `start`.
    #[inline]
    pub(super) fn has_plain_row(&self, position: u32, start: u64) -> bool {
        self.rows.slot(position).is_some() && start + self.row_bytes <= self.payload.end
    }

    /// The bytes in the file of the row at a position of the metric's row order.
    #[inline]
    pub(super) fn extent(&self, position: u32) -> Option<Range<u64>> {
        let slot = self.rows.slot(position)?;
        let Stream { offset, size } = match &self.streams {
            Some(streams) => streams[slot as usize],
            None => Stream { offset: u64::from(slot) * self.row_bytes, size: self.row_bytes },
        };
        let start = self.payload.start + offset;
        (size > 0 && start + size <= self.payload.end).then(|| start..start + size)
    }
}
