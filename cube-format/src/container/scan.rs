//! Finds the members of an archive, mending the sizes that CubeW states wrongly.

use std::collections::BTreeMap;
use std::ops::Range;

use super::BLOCK;
use super::header::{self, Block, Header};
use crate::{ByteSource, Error, Result, data};

const SEARCH_BYTES: u64 = 1 << 20;
const MAX_EXTENSION_BYTES: u64 = 1 << 20;
const HARD_LINK: u8 = b'1';
const SYMBOLIC_LINK: u8 = b'2';

/// Whether bytes start with a tar header.
pub fn is_archive(start: &[u8]) -> bool {
    start.get(257..262) == Some(b"ustar")
}

/// Where one member lies in its archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The member's bytes. A mended range may include padding.
    pub range: Range<u64>,
    /// Whether the header stated another size, as CubeW's do for compressed or unfinished data.
    pub is_mended: bool,
}

impl Member {
    /// The number of bytes.
    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }
}

/// The table of contents of a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Archive {
    /// The members by name. Of two with one name, the later counts.
    pub members: BTreeMap<String, Member>,
    /// What was odd but could be read.
    pub warnings: Vec<String>,
}

impl Archive {
    /// Reads all headers. Fails if the archive is cut off anywhere.
    pub fn scan(source: &dyn ByteSource) -> Result<Self> {
        Scan { source, archive: Self::default() }.run()
    }
}

struct Scan<'a> {
    source: &'a dyn ByteSource,
    archive: Archive,
}

/// What pax or GNU extension headers say about the member after them.
#[derive(Default)]
struct Overrides {
    name: Option<String>,
    link: Option<String>,
    size: Option<u64>,
}

fn cut_off(place: &str) -> Error {
    Error::damaged(format!("the file is cut off {place}"))
}

impl Scan<'_> {
    fn run(mut self) -> Result<Archive> {
        let mut position = 0;
        let mut overrides = Overrides::default();
        let mut last_name = String::new();
        let mut symbolic_links = Vec::new();
        loop {
            let found = self.skip_zero_blocks(position)?;
            let has_ended = found - position >= 2 * BLOCK;
            let Some(header) = self.header_at(found)? else {
                return match (has_ended, found + BLOCK > self.source.size()) {
                    (true, true) => self.finish(&symbolic_links),
                    (false, true) if position == 0 => Err(cut_off("in its first header")),
                    (false, true) => Err(cut_off(&format!("after member '{last_name}'"))),
                    _ => Err(Error::damaged(format!("no valid tar header at byte {found}"))),
                };
            };
            let start = found + BLOCK;
            if matches!(header.kind, b'x' | b'L' | b'K') {
                self.read_extension(&header, start, &mut overrides)?;
                position = (start + header.size).next_multiple_of(BLOCK);
                continue;
            }
            let Overrides { name, link, size } = std::mem::take(&mut overrides);
            last_name = name.unwrap_or(header.name);
            let stated = start..start.saturating_add(size.unwrap_or(header.size));
            let link = link.unwrap_or(header.link);
            if header.kind == SYMBOLIC_LINK {
                symbolic_links.push((last_name.clone(), link));
                position = start;
                continue;
            }
            if header.kind == HARD_LINK && stated.is_empty() {
                self.link(&last_name, &link)?;
                position = start;
                continue;
            }
            let member = self.locate(&last_name, stated)?;
            position = member.range.end.next_multiple_of(BLOCK);
            if !header.has_valid_checksum && self.archive.warnings.is_empty() {
                self.archive.warnings.push(format!("member {last_name:?} has a wrong checksum"));
            }
            if matches!(header.kind, b'0' | 0 | HARD_LINK) {
                self.archive.members.insert(last_name.clone(), member);
            }
        }
    }

    /// tar stores equal files once if a tool such as `hardlink` has joined them.
    fn link(&mut self, name: &str, target: &str) -> Result<()> {
        let member = self.archive.members.get(target).cloned().ok_or_else(|| {
            Error::damaged(format!("member '{name}' is a link to '{target}', which is missing"))
        })?;
        self.archive.members.insert(name.to_owned(), member);
        Ok(())
    }

    /// A symbolic link may come before its target. One that leads elsewhere matters only for values.
    fn finish(mut self, symbolic_links: &[(String, String)]) -> Result<Archive> {
        for (name, target) in symbolic_links {
            if data::is_metric_member(name) || self.archive.members.contains_key(target) {
                self.link(name, target)?;
            }
        }
        Ok(self.archive)
    }

    /// The first block from `position` on that is not all zeros, or that the file has no room for.
    fn skip_zero_blocks(&self, mut position: u64) -> Result<u64> {
        while self.block_at(position)?.is_some_and(|block| block == [0; BLOCK as usize]) {
            position += BLOCK;
        }
        Ok(position)
    }

    fn block_at(&self, position: u64) -> Result<Option<Block>> {
        if position.saturating_add(BLOCK) > self.source.size() {
            return Ok(None);
        }
        let mut block = [0; BLOCK as usize];
        self.source.read_at(position, &mut block)?;
        Ok(Some(block))
    }

    fn header_at(&self, position: u64) -> Result<Option<Header>> {
        Ok(self.block_at(position)?.as_ref().and_then(Header::parse))
    }

    fn read_extension(&self, header: &Header, start: u64, overrides: &mut Overrides) -> Result<()> {
        if header.size > MAX_EXTENSION_BYTES {
            return Err(Error::damaged(format!("the tar extension at byte {start} is too long")));
        }
        let mut body = vec![0; header.size as usize];
        self.source.read_at(start, &mut body)?;
        if header.kind == b'L' {
            overrides.name = Some(header::name(&body));
            return Ok(());
        }
        if header.kind == b'K' {
            overrides.link = Some(header::name(&body));
            return Ok(());
        }
        for record in String::from_utf8_lossy(&body).lines() {
            match record.split_once(' ').and_then(|(_, pair)| pair.split_once('=')) {
                Some(("size", size)) => overrides.size = size.parse().ok(),
                Some(("path", path)) => overrides.name = Some(header::name(path.as_bytes())),
                Some(("linkpath", path)) => overrides.link = Some(header::name(path.as_bytes())),
                _ => {}
            }
        }
        Ok(())
    }

    /// CubeW states a data member's size before it writes the rows, and then always writes the
    /// index. So if that index does not follow where it should, its header marks the true end.
    fn locate(&mut self, name: &str, stated: Range<u64>) -> Result<Member> {
        let fits = stated.end <= self.source.size();
        let stem = name.strip_suffix(".data").filter(|_| data::is_metric_member(name));
        if let Some(index) = stem.map(|stem| format!("{stem}.index")) {
            let mut start = [0; data::COMPRESSED_MARKER.len()];
            let is_compressed = self.source.read_at(stated.start, &mut start).is_ok()
                && start == data::COMPRESSED_MARKER;
            let next = if fits {
                self.skip_zero_blocks(stated.end.next_multiple_of(BLOCK))?
            } else {
                self.source.size()
            };
            let follower = self.header_at(next)?;
            let end = if follower.as_ref().is_some_and(|header| header.name == index) {
                // A wrong size can miss the true one by less than a block.
                is_compressed.then_some(next)
            } else if follower.is_some() && self.archive.members.contains_key(&index) {
                None
            } else {
                self.first_header_from(stated.start)?
                    .filter(|(_, name)| *name == index)
                    .map(|f| f.0)
            };
            if let Some(end) = end {
                if !is_compressed {
                    let warning = format!("the last rows of {name} were never written");
                    self.archive.warnings.push(warning);
                }
                return Ok(Member { range: stated.start..end, is_mended: true });
            }
        }
        if !fits {
            return Err(cut_off(&format!("in member '{name}'")));
        }
        Ok(Member { range: stated, is_mended: false })
    }

    fn first_header_from(&self, mut position: u64) -> Result<Option<(u64, String)>> {
        let mut window = Vec::new();
        while position + BLOCK <= self.source.size() {
            // The window grows, so that a small member costs a small read.
            let size = (2 * window.len() as u64).clamp(8 * BLOCK, SEARCH_BYTES);
            window.resize(size.min((self.source.size() - position) / BLOCK * BLOCK) as usize, 0);
            self.source.read_at(position, &mut window)?;
            for block in window.as_chunks().0 {
                if let Some(header) = Header::parse(block).filter(|found| found.has_valid_checksum)
                {
                    return Ok(Some((position, header.name)));
                }
                position += BLOCK;
            }
        }
        Ok(None)
    }
}
