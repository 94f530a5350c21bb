use std::io::{Read, Write};
use std::net::TcpStream;
use std::{fs, thread};

use cube_explorer::{Folders, Server};
use serde_json::json;

use crate::page::Page;

/// Starts a server on the page's folder. Returns a way to send it a request, in which `TOKEN` is filled in.
fn serve(page: &Page) -> impl Fn(&str) -> String {
    let mut folders = Folders::new(std::slice::from_ref(&page.folder)).unwrap();
    fs::write(page.folder.join("mine.js"), "export default 1").unwrap();
    folders.add_plugin(&page.folder.join("mine.js")).unwrap();
    let mut server = Server::bind(folders, 0).unwrap();
    server.set_manuals(["absent", "manuals"].map(|name| page.folder.join(name)));
    let (port, token) = (server.port(), server.address().split('/').nth(3).unwrap().to_owned());
    thread::spawn(move || server.run());
    move |request| {
        let (mut stream, mut response) =
            (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
        stream.write_all(request.replace("TOKEN", &token).as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

fn post(target: &str, body: &str) -> String {
    format!("POST {target} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

#[test]
fn only_requests_with_the_token_are_served() {
    let page = Page::sample();
    let (send, files) = (serve(&page), r#"{"ask":"files"}"#);
    let get = |target: &str| send(&format!("GET {target} HTTP/1.0\r\n\r\n"));
    for target in [
        "/",
        "/index.html",
        "/plugins/0/mine.js",
        "/TOKENx/",
        "/?TOKEN",
        "/00000000000000000000000000000000/",
    ] {
        assert!(get(target).starts_with("HTTP/1.1 403"), "{target}");
    }
    assert!(send(&post("/ask", files)).starts_with("HTTP/1.1 403"));
    for target in ["/TOKEN/ask", "/user/me/proxy/TOKEN/ask?channel=a"] {
        let response = send(&post(target, files));
        assert!(
            response.contains("sample.cubex") && response.contains("default-src 'none'"),
            "{response}"
        );
    }
    assert!(get("/TOKEN").starts_with("HTTP/1.1 307"));
    assert!(get("/TOKEN/plugins/0/mine.js").ends_with("export default 1"));
    assert!(get("/TOKEN/../sample.cubex").starts_with("HTTP/1.1 404"));
}

#[test]
fn manuals_are_linked_and_served_from_their_folders_only() {
    let mut page = Page::sample();
    fs::create_dir(page.folder.join("manuals")).unwrap();
    for name in ["manuals/metrics.html", "manuals/a.js", "outside.html"] {
        fs::write(page.folder.join(name), "the text").unwrap();
    }
    let metric = json!({"kind": "postderived", "name": "one", "main": "1", "url": "@mirror@metrics.html#one"});
    page.step(json!({"step": "defineMetric", "metric": metric}));
    let (send, info) =
        (serve(&page), json!({"ask": "info", "view": page.view, "tree": "metric", "row": 4}));
    assert!(
        send(&post("/TOKEN/ask", &info.to_string())).contains(r#"["manuals/metrics.html#one"]"#)
    );
    let is_served =
        |name| send(&format!("GET /TOKEN/manuals/{name} HTTP/1.0\r\n\r\n")).ends_with("the text");
    assert_eq!(["metrics.html", "a.js", "../outside.html"].map(is_served), [true, false, false]);
}

#[test]
fn oversized_requests_are_refused() {
    let page = Page::sample();
    let send = serve(&page);
    assert!(send(&post("/TOKEN/ask", &" ".repeat(5 << 20))).starts_with("HTTP/1.1 413"));
    assert!(
        send("POST /TOKEN/ask HTTP/1.1\r\nContent-Length: 99999999999999999999\r\n\r\n")
            .starts_with("HTTP/1.1 413")
    );
    assert!(send(&post(&"/TOKEN".repeat(9999), "")).starts_with("HTTP/1.1 431"));
    assert!(send(&post("/TOKEN/ask", &"[".repeat(99_999))).contains(r#""kind":"question""#));
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_out_of_the_folder() {
    use std::os::unix::fs::symlink;

    let outside = Page::sample();
    let (served, secret) = (outside.folder.join("served"), outside.folder.join("secret.c"));
    fs::create_dir_all(served.join("run")).unwrap();
    fs::write(&secret, "SECRET=1").unwrap();
    cube_testkit::sample(&served);
    symlink("sample.cubex", served.join("alias.cubex")).unwrap();
    for (target, link) in [
        ("../loop.cubex", "link.cubex"),
        ("..", "up"),
        ("../../loop.cubex", "run/profile.cubex"),
        ("../secret.c", "scorep.cfg"),
        ("../secret.c", "sample.view.json"),
    ] {
        symlink(target, served.join(link)).unwrap();
    }
    let page = Page::serving(&served, "alias.cubex");
    let is_refused = |question| page.reply(&question)["error"]["kind"] == "report";
    let absolute = outside.folder.join("loop.cubex");
    for path in ["../loop.cubex", absolute.to_str().unwrap(), "link.cubex", "up/loop.cubex", "run"]
    {
        assert!(is_refused(json!({"ask": "summary", "report": {"paths": [path]}})), "{path}");
    }
    assert!(
        ["..", "up", "/"]
            .iter()
            .all(|folder| is_refused(json!({"ask": "files", "folder": folder})))
    );
    assert_eq!(
        crate::page::each(&page.ask(json!({"ask": "files"}))["entries"], "name"),
        json!(["run", "alias.cubex", "sample.cubex"])
    );
    for path in ["../secret.c", "up/secret.c", secret.to_str().unwrap()] {
        assert_eq!(page.about("source", json!({"path": path}))["text"], json!(null), "{path}");
    }
    assert_eq!(
        page.ask(json!({"ask": "configuration", "report": page.view["report"]}))["variables"],
        json!([])
    );
    assert!(is_refused(
        json!({"ask": "saveCopy", "report": page.view["report"], "name": "../copy"})
    ));
    page.ask(json!({"ask": "saveState", "path": "sample.cubex", "state": 1}));
    assert_eq!(fs::read_to_string(secret).unwrap(), "SECRET=1");
}

#[test]
fn a_view_with_rows_that_do_not_exist_still_shows() {
    let mut page = Page::sample();
    page.view["call"] = json!({"selected": [99], "hidden": [0, 4, 99], "marked": [99], "expansion": {"flips": [99, 1]}});
    assert_eq!(page.values("call"), json!([1665]));
    let reply = page.reply(&json!({"ask": "act", "view": page.view, "tree": "call", "action": {"do": "expand", "row": 99}}));
    assert_eq!(reply["error"]["message"], "there is no row 99; the tree has 5");
}
