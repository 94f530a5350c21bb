//! Small files that claim a huge size, or inflate to one, under a cap on memory and time.

use std::fs;
use std::io::Write;
use std::process::Command;

use cube_format::container;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::common::{Folder, Run};

/// The sample, with one member changed.
fn sample_with(folder: &Folder, name: &str, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let (report, mut bytes) =
        (cuber::Report::open(folder.join("sample.cubex")).unwrap(), Vec::new());
    for member in report.members() {
        let content = report.member(member).unwrap().unwrap();
        let content = if member == name { change(content) } else { content };
        let size = content.len() as u64;
        bytes.extend(
            [container::header(member, size, 0).unwrap(), content, container::padding(size)]
                .concat(),
        );
    }
    [bytes, container::END.into()].concat()
}

fn anchor_with(folder: &Folder, old: &str, new: &str) -> Vec<u8> {
    sample_with(folder, "anchor.xml", |anchor| {
        let text = String::from_utf8(anchor).unwrap();
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1).into()
    })
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `start`, and then 4 GiB of `filler`, in a few megabytes.
fn bomb(start: &[u8], filler: &[u8]) -> Vec<u8> {
    [gzip(start), gzip(&filler.repeat((1 << 20) / filler.len())).repeat(4096)].concat()
}

fn dump_capped(folder: &Folder, bytes: &[u8]) -> Run {
    assert!(bytes.len() < 32 << 20);
    fs::write(folder.join("bomb.cubex"), bytes).unwrap();
    let mut command = Command::new("prlimit");
    command.args([
        "--data=1073741824",
        "--cpu=20",
        env!("CARGO_BIN_EXE_cube"),
        "dump",
        "bomb.cubex",
    ]);
    Run::of(command.env("CUBE_THREADS", "2").current_dir(folder.path()))
}

#[track_caller]
fn assert_refused(folder: &Folder, bytes: &[u8], cause: &str) {
    let run = dump_capped(folder, bytes).fails(1, cause);
    assert!(run.stderr.contains("bomb.cubex: "), "{run:?}");
}

#[test]
fn a_size_that_is_only_claimed_reserves_nothing() {
    let folder = Folder::new();
    let huge_member =
        [container::header("anchor.xml", 1 << 50, 0).unwrap(), vec![b' '; 2048]].concat();
    assert_refused(&folder, &huge_member, "cut off");
    let huge_values = anchor_with(&folder, "<dtype>DOUBLE", "<dtype>NDOUBLES(4000000000)");
    assert_refused(&folder, &huge_values, "limit of 65536 fields");
    let huge_index = sample_with(&folder, "0.index", |mut index| {
        index[18..22].fill(255);
        index
    });
    assert_refused(&folder, &huge_index, "0.index");
    let huge_table = sample_with(&folder, "0.data", |_| [&b"ZCUBEX.DATA"[..], &[127; 64]].concat());
    assert_refused(&folder, &huge_table, "0.data");
}

#[test]
fn inflating_stops_at_a_limit() {
    let folder = Folder::new();
    let (start, metrics) = (r#"<cube version="4.4">"#, r#"<cube version="4.4"><metrics>"#);
    let text = format!("{metrics}<metric id=\"0\"><descr>");
    let program = format!("{metrics}</metrics><program><region id=\"0\"><name>f</name></region>");
    for (start, filler, cause) in [
        (&*text, "x", "limit"),
        (start, " ", "limit"),
        (start, "<unknown>", "limit"),
        (start, r#"<attr key="a" value="b"/>"#, "limit"),
        (&*program, r#"<cnode id="0" calleeId="0">"#, "limit"),
    ] {
        let anchor = bomb(start.as_bytes(), filler.as_bytes());
        assert_refused(&folder, &sample_with(&folder, "anchor.xml", |_| anchor.clone()), cause);
    }
    let sample = fs::read(folder.join("sample.cubex")).unwrap();
    assert_refused(&folder, &bomb(&sample, b"\0"), "limit");
}

#[test]
fn few_clusters_cannot_stand_for_endless_call_paths() {
    let (folder, count) = (Folder::new(), 8000);
    let attribute =
        |key: &str, value: usize| format!(r#"<attr key="CLUSTER {key}" value="{value}"/>"#);
    let mappings: String = (0..count).map(|at| attribute(&format!("MAPPING {at}"), 1)).collect();
    let (root, iterations) = (attribute("ROOT CNODE ID", 0), attribute("ITERATION COUNT", count));
    let calls: String = (0..count).map(|id| format!(r#"<cnode id="{id}" calleeId="0">"#)).collect();
    let anchor = format!(
        r#"<cube version="4.4"><attr key="CLUSTERING" value="ON"/>{root}{iterations}{mappings}
        <metrics></metrics><program><region id="0"><name>f</name></region>{calls}{}</program>
        <system></system></cube>"#,
        "</cnode>".repeat(count)
    );
    let run = dump_capped(&folder, &sample_with(&folder, "anchor.xml", |_| anchor.clone().into()));
    run.fails(0, "bomb.cubex: clusters are shown as stored: more than the limit");
}
