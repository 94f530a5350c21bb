//! Reports inside zip files, in which experiment folders get shared.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_format::limits;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{Input, check_unpacked_size, into_memory};
use crate::files::choose;
use crate::{ByteSource, Error, ErrorKind, Result, damaged};

/// What is read at once to verify a checksum.
const CHECKED_BYTES: usize = 256 << 10;

/// Makes `input` the report that `inside` names, or the one that is meant by that folder.
pub(super) fn enter(input: &mut Input, inside: &Path) -> Result<()> {
    let whole = input.bytes.clone();
    let cursor = BufReader::new(Cursor { bytes: &*whole, position: 0 });
    let mut archive = ZipArchive::new(cursor).map_err(from_zip)?;
    let names = archive.file_names().map(|name| Ok(PathBuf::from(&*name.map_err(from_zip)?)));
    let names: Vec<PathBuf> = names.collect::<Result<_>>()?;
    let below: Vec<_> = names.iter().filter(|name| name.starts_with(inside)).cloned().collect();
    let chosen = match below.as_slice() {
        [] if inside != Path::new("") => {
            let message = format!("it holds no '{}'", inside.display());
            return Err(Error::new(ErrorKind::Io(io::ErrorKind::NotFound), message));
        }
        [only] if only == inside => only.clone(),
        _ => choose(below)?,
    };
    let index = names.iter().position(|name| *name == chosen).expect("chosen among the names");
    input.path.push(chosen.strip_prefix("/").unwrap_or(&chosen));
    let entry = archive.by_index(index).map_err(from_zip)?;
    input.bytes = match (entry.compression(), entry.data_start()) {
        (CompressionMethod::Stored, Some(start)) => {
            let range = start..start.saturating_add(entry.size());
            // The checksum is verified only at the end, and rows are read at random later.
            io::copy(&mut BufReader::with_capacity(CHECKED_BYTES, entry), &mut io::sink())?;
            Arc::new(Part { whole: whole.clone(), range })
        }
        _ => {
            let size = entry.size();
            check_unpacked_size(size)?;
            limits::check_inflation(entry.compressed_size().min(whole.size()), size)?;
            // One byte more reaches the end, where the checksum is verified.
            into_memory(entry.take(size + 1))?
        }
    };
    Ok(())
}

fn from_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => error.into(),
        other => damaged(format!("the zip file is cut off or damaged ({other})")).caused_by(other),
    }
}

/// An entry that is not compressed, read in place.
struct Part {
    whole: Arc<dyn ByteSource>,
    range: Range<u64>,
}

impl ByteSource for Part {
    fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    fn has_quick_reads(&self) -> bool {
        self.whole.has_quick_reads()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.whole.read_at(self.range.start + offset, buffer)
    }
}

struct Cursor<'a> {
    bytes: &'a dyn ByteSource,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.position..self.bytes.size();
        let count = cube_format::RangeReader::new(self.bytes, rest).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.bytes.size().checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
