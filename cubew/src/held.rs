//! The rows of a metric that another thread computes while the writer is busy with an earlier one.

use std::ops::Range;
use std::path::PathBuf;

use cube_format::ByteOrder;

use crate::spool::Spool;
use crate::{CnodeId, Error, MetricId, Result, Rows, ValueType, Values, ValuesRef, Writer};

/// Rows go to the spool and come back in pieces of this size, to spare system calls.
const PIECE_BYTES: usize = 256 << 10;

/// Rows in any order, in a scratch file. Several metrics wait at once, so little stays in memory.
#[derive(Debug)]
pub struct HeldRows {
    folder: PathBuf,
    value_type: ValueType,
    cnodes: Vec<CnodeId>,
    spool: Spool,
    pieces: Vec<Range<u64>>,
    /// The rows that are in no piece yet.
    recent: Vec<u8>,
    scratch: Vec<u8>,
}

impl HeldRows {
    /// `folder` is the writer's [`scratch_folder`](Writer::scratch_folder).
    pub fn new(folder: PathBuf, value_type: ValueType) -> Self {
        let (cnodes, pieces, recent, scratch) = Default::default();
        let spool = Spool::with_memory(PIECE_BYTES);
        Self { folder, value_type, cnodes, spool, pieces, recent, scratch }
    }

    /// Takes one more row.
    pub fn push(&mut self, cnode: CnodeId, row: ValuesRef<'_>) -> Result<()> {
        self.cnodes.push(cnode);
        self.recent.extend_from_slice(row.encode(self.value_type, &mut self.scratch)?);
        if self.recent.len() >= PIECE_BYTES { self.end_piece() } else { Ok(()) }
    }

    fn end_piece(&mut self) -> Result<()> {
        let piece = self.spool.push(&self.folder, |out| out.append(&mut self.recent));
        self.pieces.push(piece.map_err(|error| Error::from(error).in_file(&self.folder))?);
        Ok(())
    }

    /// Writes them as all the rows of a metric.
    pub fn write(mut self, writer: &mut Writer, metric: MetricId) -> Result<()> {
        if self.cnodes.is_empty() {
            return Ok(());
        }
        self.end_piece()?;
        let width = writer.definitions().locations().len();
        let mut rows = writer.metric(metric, Rows::Only(&self.cnodes))?;
        let (mut cnodes, mut values) = (self.cnodes.iter(), Values::neutral(self.value_type, 0));
        for piece in self.pieces.iter().filter(|piece| !piece.is_empty()) {
            let count = (piece.end - piece.start) as usize / self.value_type.size();
            values.decode(self.value_type, count, ByteOrder::NATIVE, |bytes| {
                let read = self.spool.read_row(piece.start, bytes);
                read.map_err(|error| Error::from(error).in_file(&self.folder))
            })?;
            for (start, &cnode) in (0..count).step_by(width).zip(&mut cnodes) {
                rows.write(cnode, values.slice(start..start + width))?;
            }
        }
        Ok(())
    }
}
