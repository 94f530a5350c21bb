//! Puts the rows of one metric into its data and index members.

use std::io::Write;
use std::num::NonZeroU64;
use std::ops::Range;

use cube_format::data::{self, RowCompressor};
use cube_format::index::{self, RowOrder, RowSet};

use crate::archive::Archive;
use crate::sparse::SparseRows;
use crate::spool::Spool;
use crate::{CnodeId, Definitions, MetricId, ReservedRows, Result, ValueType, Values};

/// Which call paths of a metric have a row in the report. All others read as neutral.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Rows<'a> {
    /// Every call path: a dense metric.
    All,
    /// These call paths, in any order: a sparse metric.
    Only(&'a [CnodeId]),
    /// Those that turn out to be written. Their rows wait in a buffer, past 32 MiB in a scratch
    /// file, so the other two are faster for a large plain metric.
    AsWritten,
}

/// What is kept from one metric to the next.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    pub(crate) compressor: Option<RowCompressor>,
    pub(crate) keeps_plain: bool,
    spool: Spool,
    positions: Vec<(RowOrder, Vec<u32>)>,
}

impl Workspace {
    /// The place in `self.positions` of the table for an order.
    fn table_for(&mut self, order: RowOrder, definitions: &Definitions) -> usize {
        self.positions.iter().position(|(known, _)| *known == order).unwrap_or_else(|| {
            self.positions.push((order, order.positions(definitions.call_tree())));
            self.positions.len() - 1
        })
    }
}

#[derive(Debug)]
enum Placement {
    /// The member's layout is fixed, with its header and its first row at these offsets.
    Direct { header: u64, first_row: u64 },
    /// Where each slot's bytes lie in the spool.
    Spooled(Vec<Range<u64>>),
}

#[derive(Debug)]
pub(crate) struct OpenMetric {
    pub(crate) id: MetricId,
    pub(crate) value_type: ValueType,
    pub(crate) locations: usize,
    names: (String, String),
    table: usize,
    announced: RowSet,
    keeps_unwritten: bool,
    written: Vec<bool>,
    placement: Placement,
    sparse: Option<SparseRows>,
}

impl OpenMetric {
    pub(crate) fn begin(
        definitions: &Definitions,
        id: MetricId,
        rows: Rows<'_>,
        locations: usize,
        workspace: &mut Workspace,
        archive: &mut Archive,
    ) -> Result<Self> {
        let metric = definitions.metric(id);
        let table = workspace.table_for(RowOrder::of(metric.kind), definitions);
        let positions = &workspace.positions[table].1;
        let announced = match rows {
            Rows::Only(cnodes) => {
                RowSet::new(positions.len(), cnodes.iter().map(|cnode| positions[cnode.index()]))
            }
            Rows::All | Rows::AsWritten => RowSet::full(positions.len()),
        };
        let names = data::member_names(definitions, id);
        let keeps_unwritten = !matches!(rows, Rows::AsWritten);
        let row_bytes = (locations * metric.value_type.size()) as u64;
        let sparse = if workspace.compressor.is_none() && !workspace.keeps_plain {
            SparseRows::new(metric.value_type, row_bytes, announced.len())?
        } else {
            None
        };
        let placement = if keeps_unwritten && workspace.compressor.is_none() {
            let header = archive.end();
            let marker_bytes = data::PLAIN_MARKER.len() as u64;
            let size = marker_bytes + announced.len() as u64 * row_bytes;
            let start = archive.begin_member(&names.0, size)?;
            // Nearly empty rows may end up compressed, and rows that are not listed may stay holes.
            if sparse.is_none() && matches!(rows, Rows::Only(_)) {
                archive.prepare(size)?;
            }
            archive.write_all(data::PLAIN_MARKER)?;
            Placement::Direct { header, first_row: start + marker_bytes }
        } else {
            Placement::Spooled(vec![0..0; announced.len()])
        };
        let (value_type, written) = (metric.value_type, vec![false; announced.len()]);
        Ok(Self {
            id,
            value_type,
            locations,
            names,
            table,
            announced,
            keeps_unwritten,
            written,
            placement,
            sparse,
        })
    }

    #[inline]
    pub(crate) fn row_bytes(&self) -> u64 {
        (self.locations * self.value_type.size()) as u64
    }

    /// The place of a call path among the announced rows.
    #[inline]
    pub(crate) fn slot(&self, cnode: CnodeId, workspace: &Workspace) -> Option<usize> {
        let position = *workspace.positions[self.table].1.get(cnode.index())?;
        self.announced.slot(position).map(|slot| slot as usize)
    }

    pub(crate) fn is_written(&self, slot: usize) -> bool {
        self.written[slot]
    }

    #[inline]
    pub(crate) fn store(
        &mut self,
        slot: usize,
        row: &[u8],
        workspace: &mut Workspace,
        archive: &mut Archive,
    ) -> Result<()> {
        self.written[slot] = true;
        if self.sparse.as_mut().is_some_and(|sparse| sparse.hold(slot, row)) {
            return Ok(());
        }
        match &mut self.placement {
            Placement::Direct { first_row, .. } => {
                archive.write_at(*first_row + slot as u64 * row.len() as u64, row)
            }
            Placement::Spooled(ranges) => {
                let Workspace { spool, compressor, .. } = workspace;
                ranges[slot] = spool.push(archive.folder(), |out| match compressor {
                    Some(compressor) => compressor.compress(row, out),
                    None => out.extend_from_slice(row),
                })?;
                Ok(())
            }
        }
    }

    /// Leaves the rows of a plain member that has just begun to other processes.
    pub(crate) fn reserve(
        &mut self,
        workspace: &Workspace,
        archive: &mut Archive,
    ) -> Result<ReservedRows> {
        let (file, first_row) = archive.leave(self.announced.len() as u64 * self.row_bytes())?;
        self.written.fill(true);
        self.sparse = None;
        let offset = |slot: u32| NonZeroU64::new(first_row + u64::from(slot) * self.row_bytes());
        let positions = workspace.positions[self.table].1.iter();
        let offsets = positions.map(|&position| offset(self.announced.slot(position)?)).collect();
        Ok(ReservedRows { file, offsets })
    }

    pub(crate) fn end(mut self, workspace: &mut Workspace, archive: &mut Archive) -> Result<()> {
        let Some(sparse) = self.sparse.take() else { return self.complete(workspace, archive) };
        let written = || (0..self.written.len()).filter(|&slot| self.written[slot]);
        let rows = if self.keeps_unwritten { self.written.len() } else { written().count() };
        let full_rows = written().filter(|&slot| !sparse.is_held(slot)).count();
        if sparse.is_worth_compressing(rows, full_rows) {
            workspace.compressor = Some(RowCompressor::default());
            self.store_again(&sparse, workspace, archive)?;
            self.complete(workspace, archive)?;
            workspace.compressor = None;
            return Ok(());
        }
        let mut row = Vec::new();
        for slot in 0..self.written.len() {
            if sparse.unpack(slot, &mut row) {
                self.store(slot, &row, workspace, archive)?;
            }
        }
        self.complete(workspace, archive)
    }

    /// Takes back the plain rows that were stored, and spools them with those that were held.
    fn store_again(
        &mut self,
        sparse: &SparseRows,
        workspace: &mut Workspace,
        archive: &mut Archive,
    ) -> Result<()> {
        let spooled = Placement::Spooled(vec![0..0; self.written.len()]);
        let earlier = std::mem::replace(&mut self.placement, spooled);
        let mut earlier_spool = std::mem::take(&mut workspace.spool);
        let mut row = vec![0; self.row_bytes() as usize];
        for slot in 0..self.written.len() {
            if !self.written[slot] {
                continue;
            }
            match &earlier {
                _ if sparse.unpack(slot, &mut row) => {}
                Placement::Direct { first_row, .. } => {
                    archive.read_at(first_row + slot as u64 * self.row_bytes(), &mut row)?;
                }
                Placement::Spooled(ranges) => {
                    earlier_spool.read_row(ranges[slot].start, &mut row)?
                }
            }
            self.store(slot, &row, workspace, archive)?;
        }
        match earlier {
            Placement::Direct { header, .. } => archive.truncate(header),
            Placement::Spooled(_) => Ok(()),
        }
    }

    fn complete(mut self, workspace: &mut Workspace, archive: &mut Archive) -> Result<()> {
        let rows = if self.keeps_unwritten {
            self.fill_unwritten(workspace, archive)?;
            self.announced.clone()
        } else {
            let written = self.written.iter().zip(0..).filter(|(written, _)| **written);
            RowSet::new(self.written.len(), written.map(|(_, position)| position))
        };
        let row_bytes = self.row_bytes();
        match self.placement {
            Placement::Direct { first_row, .. } => {
                let marker_bytes = data::PLAIN_MARKER.len() as u64;
                let size = marker_bytes + rows.len() as u64 * row_bytes;
                archive.end_member(first_row - marker_bytes, size)?;
            }
            // pycubexr cannot read a metric without rows, and absent members mean the same.
            Placement::Spooled(_) if rows.is_empty() => return Ok(()),
            Placement::Spooled(mut ranges) => {
                let mut written = self.written.iter();
                ranges.retain(|_| written.next() == Some(&true));
                let sizes = || ranges.iter().map(|range| range.end - range.start);
                let head = match workspace.compressor {
                    Some(_) => data::encode_table(row_bytes, sizes()),
                    None => data::PLAIN_MARKER.to_vec(),
                };
                let size = head.len() as u64 + sizes().sum::<u64>();
                let start = archive.begin_member(&self.names.0, size)?;
                archive.prepare(size)?;
                archive.write_all(&head)?;
                workspace.spool.drain(&ranges, start + head.len() as u64, archive)?;
                archive.end_member(start, size)?;
            }
        }
        archive.add_member(&self.names.1, &index::encode(&rows))
    }

    fn fill_unwritten(&mut self, workspace: &mut Workspace, archive: &mut Archive) -> Result<()> {
        if self.written.iter().all(|&written| written) {
            return Ok(());
        }
        let (neutral, mut scratch) = (Values::neutral(self.value_type, self.locations), Vec::new());
        let row = neutral.view().encode(self.value_type, &mut scratch)?;
        let is_direct = matches!(self.placement, Placement::Direct { .. });
        if is_direct && row.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        let mut first: Option<usize> = None;
        for slot in 0..self.written.len() {
            match (&mut self.placement, first) {
                _ if self.written[slot] => {}
                // The same row need not be compressed again.
                (Placement::Spooled(ranges), Some(first)) => {
                    ranges[slot] = ranges[first].clone();
                    self.written[slot] = true;
                }
                _ => {
                    self.store(slot, row, workspace, archive)?;
                    first = Some(slot);
                }
            }
        }
        Ok(())
    }
}
