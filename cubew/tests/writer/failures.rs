use std::fs;
use std::path::Path;

use cubew::MetricKind::{Exclusive, Inclusive, Postderived};
use cubew::{Cnode, CnodeId, ErrorKind, MetricId, RegionId, Rows, ValueType, Writer};

use crate::{FIRST, definitions, member};

fn start(path: &Path) -> Writer {
    Writer::create(path, definitions(&[Exclusive, Inclusive, Postderived], [None, Some(0)], 2))
        .unwrap()
}

fn files_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn a_place_that_cannot_take_a_report_is_named_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for (path, cause) in [
        (folder.path().join("missing/a.cubex"), "No such file or directory (os error 2)"),
        (folder.path().to_owned(), "it exists and is not a regular file"),
    ] {
        let error = Writer::create(&path, definitions(&[], [], 0)).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("{}: cannot create the report: {cause}", path.display())
        );
    }
}

#[test]
fn an_earlier_report_survives_whatever_goes_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    fs::write(&path, "earlier").unwrap();
    type Spoil = fn(&mut Writer);
    let spoilers: [(Spoil, &str); 2] = [
        (
            |writer| _ = writer.definitions_mut().add_cnode(Cnode::new(RegionId::new(0)), None),
            "2 call paths",
        ),
        (
            |writer| writer.definitions_mut().metric_mut(FIRST).value_type = ValueType::Int8,
            "changed its type",
        ),
    ];
    drop(start(&path));
    for (spoil, cause) in spoilers {
        let mut writer = start(&path);
        writer.metric(FIRST, Rows::All).unwrap();
        spoil(&mut writer);
        let error = writer.close().unwrap_err().to_string();
        assert!(
            error.contains("a.cubex: cannot write the report") && error.contains(cause),
            "{error}"
        );
        assert_eq!(writer.close().unwrap_err().to_string(), error);
        assert_eq!(files_in(folder.path()), ["a.cubex"]);
    }
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
}

#[test]
fn a_refused_call_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    let [root, child] = [0, 1].map(CnodeId::new);
    let mut writer = start(&path);
    writer.metric(MetricId::new(1), Rows::All).unwrap();
    let mut rows = writer.metric(FIRST, Rows::Only(&[root])).unwrap();
    let refusals = [
        (rows.write(root, &[1.0]), "metric 'EXCLUSIVE', call path 0: 1 values for 2 locations"),
        (
            rows.write(child, &[1.0, 2.0]),
            "metric 'EXCLUSIVE', call path 1: its row was not announced",
        ),
        (
            rows.write_packed(root, &[0; 3]),
            "metric 'EXCLUSIVE', call path 0: 3 bytes for a row of 16",
        ),
        (
            writer.metric(MetricId::new(1), Rows::All).map(drop),
            "was begun before; write all its rows in one go",
        ),
        (
            writer.metric(MetricId::new(2), Rows::All).map(drop),
            "metric 'POSTDERIVED' is derived and takes no rows",
        ),
        (writer.metric(MetricId::new(3), Rows::All).map(drop), "metric 3 is not defined"),
        (writer.add_member("7.data", b""), "the member name '7.data' is reserved"),
        (writer.add_member(&"n".repeat(100), b""), "must have 1 to 99 bytes"),
    ];
    for (result, message) in refusals {
        let error = result.unwrap_err();
        assert_eq!((error.kind(), error.file()), (ErrorKind::Invalid, Some(path.as_path())));
        assert!(error.to_string().ends_with(message), "{error}");
    }
    writer.open_metric().unwrap().write(root, &[1u64, 2]).unwrap();
    writer.finish().unwrap();
    assert_eq!(member(&path, "0.data")[10..], *[1.0, 2.0].map(f64::to_ne_bytes).as_flattened());
}

#[test]
#[cfg(unix)]
fn a_link_keeps_pointing_to_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link.cubex"), folder.path().join("target.cubex"));
    fs::write(&target, "earlier").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    start(&link).finish().unwrap();
    assert!(link.is_symlink() && member(&target, "anchor.xml").starts_with(b"<?xml"));
}
