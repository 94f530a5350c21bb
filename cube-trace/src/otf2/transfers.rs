//! The bytes that a program moves, under the names that Score-P's profiles have for them.

use cuber::ValueType;

use super::Consumer;
use super::events::Turn;
use super::fields::Fields;
use super::local::Table;
use crate::measures::Measure;
use crate::{MeasureId, Result};

/// The first measures of every trace.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Sent,
    Received,
    Put,
    Get,
    Read,
    Written,
}

/// In the order of [`Transfer`].
pub(super) fn measures() -> [Measure; 6] {
    [
        ("bytes_sent", "Bytes that left in messages and collective operations"),
        ("bytes_received", "Bytes that arrived in messages and collective operations"),
        ("bytes_put", "Bytes that one-sided accesses wrote"),
        ("bytes_get", "Bytes that one-sided accesses read"),
        ("io_bytes_read", "Bytes read from files"),
        ("io_bytes_written", "Bytes written to files"),
    ]
    .map(|(name, description)| Measure {
        name: name.into(),
        unit: "bytes".into(),
        description: description.into(),
        value_type: ValueType::UInt64,
        occurs: false,
    })
}

/// Tells the I/O operations of a process apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    handle: u32,
    number: u64,
    /// That of an operation that blocks, whose number other threads may use at the same time.
    thread: Option<usize>,
}

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    #[inline]
    pub(super) fn transfer(&mut self, transfer: Transfer, bytes: Option<u64>) {
        if let Some(bytes @ 1..) = bytes {
            self.amount(MeasureId::new(transfer as usize), self.own.time, bytes as f64);
        }
    }

    /// A put or a get.
    pub(super) fn access(&mut self, transfer: Transfer, mut fields: Fields<'_>) -> Result<()> {
        let [_window, _rank] = [fields.u32()?, fields.u32()?];
        self.transfer(transfer, fields.defined_u64()?);
        Ok(())
    }

    pub(super) fn atomic_access(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let [_window, _rank] = [fields.u32()?, fields.u32()?];
        let _kind = fields.byte()?;
        self.put_and_get(&mut fields)
    }

    pub(super) fn collective_access(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let _operation = fields.byte()?;
        let [_level, _window, _root] = [fields.u32()?, fields.u32()?, fields.u32()?];
        self.put_and_get(&mut fields)
    }

    fn put_and_get(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.transfer(Transfer::Put, fields.defined_u64()?);
        self.transfer(Transfer::Get, fields.defined_u64()?);
        Ok(())
    }

    pub(super) fn begin_io(&mut self, mut fields: Fields<'_>) -> Result<()> {
        const NON_BLOCKING: u32 = 1;
        let handle = self.id(Table::IoHandle, &mut fields)?;
        let transfer = [Transfer::Read, Transfer::Written].get(usize::from(fields.byte()?));
        let thread = (fields.u32()? & NON_BLOCKING == 0).then_some(self.own.position);
        let [_requested, number] = [fields.u64()?, fields.u64()?];
        // The outer handle has the same bytes.
        if let Some(&transfer) = transfer.filter(|_| !self.global().inner_handles.contains(&handle))
        {
            self.shared.operations.insert(Operation { handle, number, thread }, transfer);
        }
        Ok(())
    }

    /// An operation that fails has no defined size.
    pub(super) fn end_io(&mut self, mut fields: Fields<'_>, is_complete: bool) -> Result<()> {
        let handle = self.id(Table::IoHandle, &mut fields)?;
        let bytes = if is_complete { fields.defined_u64()? } else { None };
        let number = fields.u64()?;
        let begun = |thread| self.shared.operations.remove(&Operation { handle, number, thread });
        if let Some(transfer) = [Some(self.own.position), None].into_iter().find_map(begun) {
            self.transfer(transfer, bytes);
        }
        Ok(())
    }
}
