//! The check of a report leaves no byte of it unread.

use std::io;
use std::sync::{Arc, Mutex};

use cube_analysis::inspect::{Checks, sanity};
use cube_format::container::Archive;
use cuber::{ByteSource, Report};
use proptest::prelude::*;

struct Watched(Vec<u8>, Arc<Mutex<Vec<bool>>>);

impl ByteSource for Watched {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.lock().unwrap()[offset as usize..][..buffer.len()].fill(true);
        self.0.read_at(offset, buffer)
    }
}

proptest! {
    #![proptest_config(cube_testkit::seeded(64))]

    #[test]
    fn every_byte_of_every_member_is_read(model in cube_testkit::models()) {
        let file = tempfile::NamedTempFile::new().unwrap();
        model.write(file.path()).unwrap();
        let bytes = std::fs::read(file.path()).unwrap();
        let members = Archive::scan(&bytes).unwrap().members;
        let is_read = Arc::new(Mutex::new(vec![false; bytes.len()]));
        let report = Report::from_bytes("model", Watched(bytes.clone(), is_read.clone())).unwrap();
        is_read.lock().unwrap().fill(false);
        sanity(&report, &Checks::default(), |_| ()).unwrap();
        // Opening has read the anchor.
        for (name, member) in members.iter().filter(|(name, _)| *name != "anchor.xml") {
            let mut range = member.range.start as usize..member.range.end as usize;
            // The range of a compressed member takes in the padding of its last block.
            while model.compress && bytes[range.end - 1] == 0 {
                range.end -= 1;
            }
            let unread = is_read.lock().unwrap()[range].iter().position(|&is_read| !is_read);
            prop_assert_eq!(unread, None, "{}", name);
        }
    }
}
