use cube_format::container::{self, Archive};

/// A member whose header states `stated` bytes, padded as CubeW does.
fn member(name: &str, stated: usize, bytes: &[u8]) -> Vec<u8> {
    let header = container::header(name, stated as u64, 0).unwrap();
    [&header, bytes, &vec![0; 512 - bytes.len() % 512]].concat()
}

fn scan(members: &[Vec<u8>]) -> Archive {
    Archive::scan(&[members.concat(), container::END.to_vec()].concat()).unwrap()
}

fn ranges(archive: &Archive) -> Vec<(&str, u64, u64)> {
    archive
        .members
        .iter()
        .map(|(name, member)| (name.as_str(), member.range.start, member.size()))
        .collect()
}

#[test]
fn a_huge_member_has_the_one_pax_record_that_cubelib_knows() {
    let header = container::header("0.data", 8_800_000_010, 0).unwrap();
    assert_eq!((header.len(), header[156], header[1024 + 156]), (1536, b'x', b'0'));
    assert!(header.starts_with(b"PaxHeader/0.data\0"));
    assert!(header[512..].starts_with(b"19 size=8800000010\n\0"));
    assert_eq!(container::header("0.data", 0x1_FFFF_FFFE, 0).unwrap().len(), 512);
}

#[test]
fn a_spare_zero_block_is_not_the_end() {
    let archive = scan(&[member("a", 512, &[7; 512]), member("./b", 1, b"x")]);
    assert_eq!(ranges(&archive), [("a", 512, 512), ("b", 2048, 1)]);
}

#[test]
fn the_later_of_two_members_counts() {
    assert_eq!(ranges(&scan(&[member("a", 1, b"x"), member("a", 2, b"yy")])), [("a", 1536, 2)]);
}

#[test]
fn a_wrong_size_is_mended_wherever_it_points() {
    for stated in [30, 600, 1024 + 512, 1 << 30] {
        let compressed = [b"ZCUBEX.DATA".as_slice(), &[1; 700]].concat();
        let archive = scan(&[
            member("0.data", stated, &compressed),
            member("0.index", 1, b"x"),
            member("z", 1, b"x"),
        ]);
        assert_eq!(
            ranges(&archive),
            [("0.data", 512, 1024), ("0.index", 2048, 1), ("z", 3072, 1)],
            "{stated}"
        );
        assert!(archive.warnings.is_empty());
    }
}

#[test]
fn rows_that_were_never_written_are_warned_of() {
    let archive = scan(&[member("0.data", 5000, b"CUBEX.DATA"), member("0.index", 1, b"x")]);
    assert_eq!(archive.warnings, ["the last rows of 0.data were never written"]);
}

#[test]
fn only_the_known_wrong_checksum_passes_in_silence() {
    for (too_low, warnings) in [(32, 0), (5, 1)] {
        let mut bytes = member("a", 1, b"x");
        let sum = u32::from_str_radix(str::from_utf8(&bytes[148..154]).unwrap(), 8).unwrap();
        bytes[148..154].copy_from_slice(format!("{:06o}", sum - too_low).as_bytes());
        let archive = scan(&[bytes]);
        assert_eq!((archive.members.len(), archive.warnings.len()), (1, warnings));
    }
}
