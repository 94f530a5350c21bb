//! Each call on the disk fails in turn, and the writer is killed: a report is whole or absent.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::client::{Client, text};

const EARLIER: &[u8] = b"earlier";

fn load_writer() -> Option<Client> {
    Client::new().inspect(|client| {
        client.build("-O1 \"$REPOSITORY\"/tests/clients/write_load.c");
        client.succeed("cc -shared -fPIC \"$PROGRAMS\"/faults.c -ldl -o faults.so; mkdir out");
    })
}

/// Runs a line that writes `out/r.cubex` with each of its calls failing, and gives their kinds.
fn fail_each_call(client: &Client, line: &str) -> BTreeSet<String> {
    let (report, mut struck) = (client.path().join("out/r.cubex"), Vec::new());
    let run = |at: usize| {
        fs::write(&report, EARLIER).unwrap();
        let output =
            client.run(&format!("SOURCE_DATE_EPOCH=1 FAULT_AT={at} LD_PRELOAD=./faults.so {line}"));
        assert_eq!(client.path().join("out").read_dir().unwrap().count(), 1, "call {at}");
        (text(&output.stderr).to_owned(), fs::read(&report).unwrap())
    };
    let (_, whole) = run(0);
    cuber::Report::open(&report).unwrap().check_layout().unwrap();
    for at in 1.. {
        let (said, left) = run(at);
        let Some(call) = said.lines().find_map(|line| line.strip_prefix("fault in ")) else {
            break;
        };
        let is_told = said.contains("out/r.cubex: ") && said.contains("No space left on device");
        // A scratch file that fails to close has been read already.
        let is_harmless = call == "close" && left == whole;
        assert!(is_told && left == EARLIER || is_harmless, "call {at}: {said}");
        struck.push(call.to_owned());
    }
    println!("{line}: {} calls", struck.len());
    struck.into_iter().collect()
}

#[test]
fn a_failing_call_is_told_keeps_the_earlier_report_and_leaves_no_temporary_file() {
    let Some(client) = load_writer() else { return };
    client.succeed("./client in 300 64 4");
    let calls: BTreeSet<_> = [
        "./client out/r 300 64 4",
        "CUBEW_ZLIB_COMPRESSION=true ./client out/r 300 64 4",
        "cube convert in.cubex -o out/r",
        "cube convert in.cubex -o out/r --compress",
    ]
    .into_iter()
    .flat_map(|line| fail_each_call(&client, line))
    .collect();
    assert!(
        ["close", "rename", "seek", "write"].iter().all(|&call| calls.contains(call)),
        "{calls:?}"
    );
}

#[test]
fn a_writer_that_is_killed_leaves_the_earlier_report_or_the_whole_new_one() {
    const KILLS: u32 = 60;
    let Some(client) = load_writer() else { return };
    let report = client.path().join("out/r.cubex");
    for compress in ["false", "true"] {
        let mut writer = Command::new(client.path().join("client"));
        writer.args(["out/r", "400", "64", "4"]).current_dir(client.path());
        writer.env("CUBEW_ZLIB_COMPRESSION", compress).env("SOURCE_DATE_EPOCH", "1");
        writer.stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        assert!(writer.status().unwrap().success());
        let (lifetime, whole) = (start.elapsed(), fs::read(&report).unwrap());
        for kill in 0..KILLS {
            fs::write(&report, EARLIER).unwrap();
            let mut child = writer.spawn().unwrap();
            std::thread::sleep(lifetime * 5 / 4 * kill / KILLS);
            child.kill().and_then(|()| child.wait()).unwrap();
            let left = fs::read(&report).unwrap();
            assert!(left == EARLIER || left == whole, "{} bytes after kill {kill}", left.len());
        }
    }
    let names = client.succeed("ls -A out");
    assert!(names.contains(".cubew-"), "no kill came in the middle");
    assert!(names.lines().all(|name| name == "r.cubex" || name.ends_with(".tmp")), "{names}");
}
