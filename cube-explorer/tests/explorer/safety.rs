//! What the server keeps to itself and keeps intact, and how much it takes.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::thread;

use cube_explorer::{Folders, Server};
use serde_json::{Value, json};

use crate::page::{Page, write_report};

#[test]
fn no_dotfile_is_served() {
    let page = Page::sample();
    fs::create_dir(page.folder.join(".ssh")).unwrap();
    for name in [".netrc", ".ssh/key", "open.c"] {
        fs::write(page.folder.join(name), "# SECRET=1").unwrap();
    }
    symlink(".netrc", page.folder.join("linked.c")).unwrap();
    symlink(".netrc", page.folder.join("scorep.cfg")).unwrap();
    let source = |path: &str| page.about("source", json!({"path": path}))["text"].take();
    assert_eq!(source("./open.c"), "# SECRET=1");
    let absolute = page.folder.join(".netrc");
    for path in [".netrc", ".ssh/key", "/build/.ssh/key", "linked.c", absolute.to_str().unwrap()] {
        assert_eq!(source(path), Value::Null, "{path}");
    }
    let configuration = page.ask(json!({"ask": "configuration", "report": page.view["report"]}));
    assert_eq!(configuration["variables"], json!([]));
    assert_eq!(page.reply(&json!({"ask": "files", "folder": ".ssh"}))["error"]["kind"], "report");
}

#[test]
fn idle_connections_without_the_token_do_not_lock_the_user_out() {
    let page = Page::sample();
    let server =
        Server::bind(Folders::new(std::slice::from_ref(&page.folder)).unwrap(), 0).unwrap();
    let token = server.address().split('/').nth(3).unwrap().to_owned();
    let port = server.port();
    thread::spawn(move || server.run());
    let connect = || TcpStream::connect(("127.0.0.1", port)).unwrap();
    let is_served = |stream: &mut TcpStream| {
        write!(stream, "HEAD /{token}/absent HTTP/1.1\r\n\r\n").unwrap();
        let mut response = [0; 4096];
        let length = stream.read(&mut response).unwrap();
        response[..length].starts_with(b"HTTP/1.1 404")
    };
    let mut earlier = connect();
    assert!(is_served(&mut earlier));
    let _idle: Vec<_> = (0..280).map(|_| connect()).collect();
    assert!(is_served(&mut connect()) && is_served(&mut earlier));
}

#[test]
fn shared_bookmarks_keep_their_mode_and_their_link_but_no_other_file_is_written_through_one() {
    let page = Page::sample();
    let shared = page.folder.join("team.view.json");
    fs::write(&shared, "0").unwrap();
    fs::set_permissions(&shared, Permissions::from_mode(0o664)).unwrap();
    symlink("team.view.json", page.folder.join("sample.view.json")).unwrap();
    page.ask(json!({"ask": "saveState", "path": "sample.cubex", "state": "mine"}));
    assert!(fs::read_to_string(&shared).unwrap().contains("mine"));
    assert_eq!(shared.metadata().unwrap().permissions().mode() & 0o777, 0o664);

    symlink("sample.cubex", page.folder.join("loop.view.json")).unwrap();
    page.ask(json!({"ask": "saveState", "path": "loop.cubex", "state": 1}));
    cuber::Report::open(page.folder.join("sample.cubex")).unwrap();
}

#[test]
fn hundreds_of_runs_are_found_and_averaged() {
    let mut page = Page::sample();
    let mut paths: Vec<_> = (0..300).map(|run| format!("run{run}")).collect();
    for (run, seconds) in paths.iter().zip([1.0, 3.0].into_iter().cycle()) {
        fs::create_dir(page.folder.join(run)).unwrap();
        write_report(&page.folder.join(run).join("profile.cubex"), &[(0, "main", seconds)]);
    }
    fs::create_dir(page.folder.join("logs")).unwrap();
    paths.push("logs".to_owned());
    let reports = page.ask(json!({"ask": "runs", "paths": paths}))["reports"].take();
    assert_eq!((&reports[299], &reports[300]), (&json!("run299/profile.cubex"), &Value::Null));
    page.view["report"] = json!({"paths": reports, "operation": "mean"});
    assert_eq!(page.values("metric"), json!([30]));
}

#[test]
fn a_partial_report_is_shown_as_one() {
    let page = Page::sample();
    let mut definitions = cube_testkit::sample_definitions();
    definitions.mark_partial("the trace is cut off");
    cubew::Writer::create(page.folder.join("p.cubex"), definitions).unwrap().finish().unwrap();
    let merged = json!({"paths": ["sample.cubex", "p.cubex"], "operation": "merge"});
    let stepped = json!({"paths": ["p.cubex"], "steps": [{"step": "prune", "rows": [1]}]});
    for report in [json!({"paths": ["p.cubex"]}), merged, stepped] {
        let summary = page.ask(json!({"ask": "summary", "report": report}));
        assert_eq!(summary["warnings"], json!(["the report is partial: the trace is cut off"]));
    }
}
