//! The place of a metric whose rows are written by other processes.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use crate::CnodeId;

/// Where the rows of a metric belong. [`Writer::reserve_metric`](crate::Writer::reserve_metric)
/// makes it.
///
/// A row is one packed value per location, in the order of their ids and this machine's byte order.
#[derive(Clone, Debug)]
pub struct ReservedRows {
    pub(crate) file: PathBuf,
    pub(crate) offsets: Vec<Option<NonZeroU64>>,
}

impl ReservedRows {
    /// The absolute name that the report has until it is finished.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Where in that file a call path's row starts, if it was announced.
    pub fn offset(&self, cnode: CnodeId) -> Option<u64> {
        self.offsets.get(cnode.index()).copied().flatten().map(NonZeroU64::get)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{Seek, SeekFrom, Write};

    use crate::{
        Cnode, Definitions, Group, Location, Metric, MetricKind, Node, Region, Result, Rows,
        ValueType, Writer,
    };

    #[test]
    fn what_others_write_is_never_overwritten() -> Result<()> {
        let mut definitions = Definitions::new();
        let metric = Metric::new("time", ValueType::Double, MetricKind::Exclusive);
        let metric = definitions.add_metric(metric, None);
        let region = definitions.add_region(Region::new("main"));
        let [a, b, c] = [(); 3].map(|()| definitions.add_cnode(Cnode::new(region), None));
        let node = definitions.add_node(Node::new("host", "node"), None);
        let group = definitions.add_group(Group::process("rank", 0), node);
        definitions.add_location(Location::thread("thread", 0), group);
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("report.cubex");

        let mut writer = Writer::create(&path, definitions)?;
        assert!(writer.reserve_metric(metric, Rows::AsWritten).is_err());
        let reserved = writer.reserve_metric(metric, Rows::Only(&[c, a]))?;
        assert_eq!([a, b, c].map(|cnode| reserved.offset(cnode)), [Some(522), None, Some(530)]);
        let mut file = fs::File::options().write(true).open(reserved.file())?;
        file.seek(SeekFrom::Start(530))?;
        file.write_all(b"a double")?;
        drop(file);
        writer.finish()?;
        assert_eq!(&fs::read(path)?[512..538], b"CUBEX.DATA\0\0\0\0\0\0\0\0a double");
        Ok(())
    }
}
