//! `cube view` with little memory: what is too large gets an error, and the server lives on.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::common::Folder;

const MEMORY_KIB: usize = 64 << 10;

/// A CUBE3 file whose regions take 128 MiB, and a trace whose names do.
fn write_large_files(folder: &Folder) {
    let long = "x".repeat(4096);
    let mut report =
        GzEncoder::new(File::create(folder.join("large.cube.gz")).unwrap(), Compression::fast());
    write!(report, "<cube version=\"3.0\"><metrics></metrics><program>").unwrap();
    let mut trace = BufWriter::new(File::create(folder.join("large.paje")).unwrap());
    let header = "%EventDef PajeDefineContainerType 0\n% Name string\n% Type string\n%EndEventDef\n\
        %EventDef PajeCreateContainer 1\n% Time date\n% Name string\n% Type string\n% Container string\n\
        %EndEventDef\n0 Process 0";
    writeln!(trace, "{header}").unwrap();
    for id in 0..32 << 10 {
        let region = format!("<region id=\"{id}\"><name>{id}{long}</name></region>");
        report.write_all(region.as_bytes()).unwrap();
        writeln!(trace, "1 0 {id}{long} Process 0").unwrap();
    }
    report.finish().unwrap();
    trace.flush().unwrap();

    // A state for each second, of 12 bytes each.
    let mut long = BufWriter::new(File::create(folder.join("long.paje")).unwrap());
    let states = "%EventDef PajeDefineStateType 2\n% Name string\n% Type string\n%EndEventDef\n\
        %EventDef PajeSetState 3\n% Time date\n% Type string\n% Container string\n% Value string\n\
        %EndEventDef\n2 S Process\n1 0 p Process 0";
    writeln!(long, "{header}\n{states}").unwrap();
    (0..=3_000_000).for_each(|second| writeln!(long, "3 {second} S p a").unwrap());
    long.flush().unwrap();
}

#[test]
fn a_report_or_trace_that_is_too_large_is_refused_and_the_server_lives_on() {
    if let Some(cause) = cube_explorer::Server::missing_page() {
        return cube_testkit::say_skipped(cause);
    }
    let folder = Folder::new();
    write_large_files(&folder);
    let line =
        format!("ulimit -d {MEMORY_KIB}; CUBE_THREADS=2 exec $CUBE view . --no-open --port 0");
    let mut server = folder.shell(&line).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let address = output.next().unwrap().unwrap();
    let (host, token) = address.trim_start_matches("http://").split_once('/').unwrap();
    let ask = |question: &str| -> std::io::Result<String> {
        let mut stream = TcpStream::connect(host)?;
        let length = question.len();
        write!(stream, "POST /{token}ask HTTP/1.0\r\nContent-Length: {length}\r\n\r\n{question}")?;
        let mut response = String::new();
        stream.read_to_string(&mut response).map(|_| response)
    };
    let answers = [
        r#"{"ask": "summary", "report": {"paths": ["large.cube.gz"]}}"#,
        r#"{"ask": "trace", "trace": "large.paje"}"#,
        r#"{"ask": "trace", "trace": "long.paje"}"#,
        r#"{"ask": "traceExtent", "trace": "long.paje"}"#,
        r#"{"ask": "trace", "trace": "long.paje/?from=5&to=1005"}"#,
        r#"{"ask": "summary", "report": {"paths": ["sample.cubex"]}}"#,
    ]
    .map(ask);
    server.kill().and_then(|()| server.wait()).unwrap();

    let [report, trace, long, extent, part, sample] = answers.map(Result::unwrap);
    assert!(report.contains("large.cube.gz: it is too large for the"), "{report:.900}");
    assert!(trace.contains("large.paje: it is too large for the"), "{trace:.900}");
    assert!(long.contains("long.paje: it is too large for the"), "{long:.900}");
    assert!(extent.contains(r#""end":3000000.0"#), "{extent:.900}");
    assert!(part.contains(r#""duration":1000000000000"#), "{part:.900}");
    assert!(sample.contains(r#""ok":{"title":"sample.cubex""#), "{sample}");
}
