//! The files inside a report's archive.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use cube_format::{anchor, data, limits};

use crate::{ByteSource, Error, Report, Result};

/// Where the bytes of each member lie, by name.
pub(crate) type Members = BTreeMap<String, (Arc<dyn ByteSource>, Range<u64>)>;

impl Report {
    /// The names of all members of the archive, sorted.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    /// The names of the members that are neither the anchor nor a metric's, sorted.
    pub fn extra_members(&self) -> impl Iterator<Item = &str> {
        self.members().filter(|&name| name != anchor::MEMBER_NAME && !data::is_metric_member(name))
    }

    /// The bytes of a member, such as `remapping.spec`, if there is one of that name.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// assert!(report.member("anchor.xml")?.is_some());
    /// assert_eq!(report.member("remapping.spec")?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or was overwritten while open.
    pub fn member(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let read = |(source, range): &(Arc<dyn ByteSource>, Range<u64>)| {
            let size = range.end - range.start;
            limits::check(size, limits::UNPACKED_BYTES, "bytes to hold in memory")?;
            let mut bytes = vec![0; size as usize];
            source.read_at(range.start, &mut bytes)?;
            Ok(bytes)
        };
        let bytes = self.members.get(name).map(read).transpose();
        bytes.map_err(|error: Error| self.blame(error.context(name)))
    }

    /// Gives this report, in memory, the member that another has under `name`, if any.
    #[doc(hidden)]
    pub fn adopt_member(&mut self, from: &Self, name: &str) {
        self.members.extend(from.members.get(name).map(|member| (name.to_owned(), member.clone())));
    }
}
