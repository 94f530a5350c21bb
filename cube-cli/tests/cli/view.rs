use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::common::Folder;

#[test]
fn a_plain_file_is_served_and_ssh_gets_its_tunnel() {
    let folder = Folder::new();
    if let Some(cause) = cube_explorer::Server::missing_page() {
        folder.run("cube sample.cubex").fails(1, cause);
        return cube_testkit::lacks_tool(cause);
    }
    let mut command = folder.command("cube sample.cubex --no-open");
    command.env("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.2 22").env("USER", "me");
    let mut server = command.env_remove("SLURMD_NODENAME").stdout(Stdio::piped()).spawn().unwrap();
    let output = BufReader::new(server.stdout.take().unwrap());
    let lines: Vec<_> = output.lines().take(3).map(Result::unwrap).collect();
    server.kill().and_then(|()| server.wait()).unwrap();

    let address = regex::Regex::new(r"^http://127\.0\.0\.1:(\d+)/[0-9a-f]{32}/$").unwrap();
    let port = &address.captures(&lines[0]).expect(&lines[0])[1];
    assert_eq!(lines[2].trim(), format!("ssh -N -L {port}:127.0.0.1:{port} me@192.0.2.2"));
}

#[test]
fn the_browser_gets_an_address_without_the_token_that_works_once() {
    if let Some(cause) = cube_explorer::Server::missing_page() {
        return cube_testkit::lacks_tool(cause);
    }
    let folder = Folder::new();
    let (browser, told) = (folder.join("browser"), folder.join("told"));
    fs::write(&browser, "#!/bin/sh\necho \"$1\" > told\n").unwrap();
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o700)).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&told).status().unwrap().success());
    let mut command = folder.command("cube sample.cubex --port 0");
    let mut server = command.env("BROWSER", browser).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let (address, told) = (output.next().unwrap().unwrap(), fs::read_to_string(told).unwrap());
    let (host, code) = told.trim().trim_start_matches("http://").split_once('/').unwrap();
    let [first, second] = [(); 2].map(|()| {
        let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /{code} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    });
    server.kill().and_then(|()| server.wait()).unwrap();

    let token = address.split('/').nth(3).unwrap();
    assert!(!told.contains(token) && first.contains(&format!("Location: /{token}/")), "{first}");
    assert!(second.starts_with("HTTP/1.1 403"), "{second}");
}

#[test]
fn what_is_missing_is_named_before_anything_is_served() {
    let folder = Folder::new();
    folder.run("cube absent.cubex").fails(1, "absent.cubex: No such file");
    folder.run("cube view sample.cubex --plugin absent.js").fails(1, "absent.js: No such file");
}

#[test]
fn an_export_that_is_refused_leaves_no_page_and_every_report() {
    let folder = Folder::new();
    let report = fs::read(folder.join("sample.cubex")).unwrap();
    fs::write(folder.join("cut.cubex"), &report[..1024]).unwrap();
    fs::write(folder.join("run.paje"), "%EventDef\n").unwrap();
    folder.run("cube view --export sample.cubex").fails(2, "such as out.html");
    folder.run("cube view --export out.html .").fails(1, "name each report");
    folder.run("cube view --export out.html run.paje").fails(1, "run.paje: ");
    folder.run("cube view --export out.html sample.cubex cut.cubex").fails(1, "cut.cubex: ");
    assert!(!folder.join("out.html").exists());
    assert_eq!(fs::read(folder.join("sample.cubex")).unwrap(), report);
}
