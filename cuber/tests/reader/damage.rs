use cuber::{ErrorKind, Report};

use crate::{sample_bytes, total_time};

fn failure(bytes: Vec<u8>) -> cuber::Error {
    Report::from_bytes("bad.cubex", bytes).and_then(|report| total_time(&report)).unwrap_err()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    bytes[at..at + new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn what_is_no_report_is_called_so() {
    for (bytes, cause) in [
        (&b""[..], "the file is empty"),
        (&[b'x'; 600], "it is neither a tar archive nor XML"),
        (b"%EventDef", "it is a trace, which `cube view` and `cube trace` read"),
        (b"<html></html>", "no <cube> element at the start"),
    ] {
        let error = failure(bytes.to_vec());
        assert_eq!(error.to_string(), format!("bad.cubex: not a Cube report: {cause}"));
        assert_eq!(error.kind(), ErrorKind::NotAReport);
    }
}

#[test]
fn a_report_that_is_cut_anywhere_is_refused() {
    for compress in [false, true] {
        let bytes = sample_bytes(compress);
        for length in (1..bytes.len()).filter(|length| length % 512 == 0 || length % 61 == 1) {
            let error = failure(bytes[..length].to_vec()).to_string();
            assert!(
                error.starts_with("bad.cubex: ") && error.contains("cut off"),
                "{length}: {error}"
            );
        }
    }
}

#[test]
fn damage_inside_names_the_metric_and_the_member() {
    let plain = || sample_bytes(false);
    let mut corrupt_stream = sample_bytes(true);
    corrupt_stream[512 + 19 + 5 * 24 + 4] ^= 0x55;
    for (bytes, message) in [
        (
            replaced(plain(), b"CUBEX.DATA", b"X"),
            "metric 'time' (0.data): it does not start with CUBEX.DATA",
        ),
        (
            replaced(plain(), b"CUBEX.INDEX", b"X"),
            "metric 'time' (0.index): it does not start with CUBEX.INDEX",
        ),
        (
            replaced(plain(), b"00000000202", b"00000000102"),
            "(0.data): it has 56 bytes of values, but needs 120",
        ),
        (replaced(plain(), b"anchor.xml", b"ab/c.cubex"), "holds ab/c.cubex; unpack it"),
        (replaced(plain(), b"anchor.xml", b"b"), "the archive has no anchor.xml"),
        (replaced(plain(), b"</program>", b"<!--     >"), "anchor.xml: line "),
        (corrupt_stream, "metric 'time' (0.data): row 0: "),
    ] {
        let error = failure(bytes).to_string();
        assert!(error.starts_with("bad.cubex: ") && error.contains(message), "{error}");
    }
}

#[test]
fn a_missing_member_is_not_a_silent_zero() {
    let report =
        Report::from_bytes("bad.cubex", replaced(sample_bytes(false), b"2.index", b"x")).unwrap();
    let cause = "metric 'visits' is damaged: 2.index is missing";
    assert!(report.warnings().contains(&cause.to_owned()));
    assert_eq!(report.check_layout().unwrap_err().to_string(), format!("bad.cubex: {cause}"));
    assert_eq!(total_time(&report).unwrap(), 3441.0);
}

#[test]
fn no_changed_byte_causes_a_panic() {
    for compress in [false, true] {
        let bytes = sample_bytes(compress);
        let mut refused = 0;
        for at in (0..bytes.len())
            .filter(|&at| bytes[at.saturating_sub(8)..=at].iter().any(|&byte| byte != 0))
        {
            let mut changed = bytes.clone();
            changed[at] ^= [0x01, 0x80, 0xff][at % 3];
            let read_all = |report: Report| {
                report
                    .definitions()
                    .metrics()
                    .try_for_each(|id| report.flat_profile(id, cuber::Places::All).map(drop))
            };
            refused +=
                usize::from(Report::from_bytes("bad.cubex", changed).and_then(read_all).is_err());
        }
        assert!(refused > 500, "{refused}");
    }
}

#[test]
fn a_file_that_changes_while_open_gives_no_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let path = cube_testkit::sample(folder.path());
    let report = Report::open(&path).unwrap();
    std::fs::write(&path, sample_bytes(true)).unwrap();
    assert!(
        total_time(&report)
            .unwrap_err()
            .to_string()
            .ends_with("the file has changed since it was opened")
    );
}
