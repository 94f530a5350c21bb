//! Serves the page and answers its questions, on loopback and under a secret path.

mod channels;
mod connections;
mod export;
mod http;
mod invitation;
mod manuals;
mod page;

use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, Shutdown, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use crate::explorer::Explorer;
use crate::store::Folders;
use channels::{Asker, Channels};
use connections::{Connection, Connections};
use http::{Head, Response};
use invitation::Invitation;
pub use page::{whole_page, widget_module};

/// How long a connection may stay silent.
const TIMEOUT: Duration = Duration::from_secs(60);
/// How much of a refused request is read and dropped, so that its sender sees the refusal.
const DRAINED_BYTES: u64 = 256 << 20;

/// An HTTP server for the reports in some [`Folders`].
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
    token: String,
    invitation: Invitation,
    manuals: Vec<PathBuf>,
    explorer: Explorer,
    plugins: Vec<(String, PathBuf)>,
    channels: Channels,
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("jpg") => "image/jpeg",
        Some("gif") => "image/gif",
        _ => "application/octet-stream",
    }
}

fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Server {
    /// Why the page is missing from this build, if it is. Questions are answered all the same.
    pub fn missing_page() -> Option<&'static str> {
        whole_page().err()
    }

    /// Listens on a port of the loopback interface; 0 picks a free one.
    pub fn bind(folders: Folders, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self {
            port: listener.local_addr()?.port(),
            listener,
            token: secret()?,
            invitation: Invitation::new()?,
            manuals: Vec::new(),
            plugins: folders.plugins.clone(),
            explorer: Explorer::new(folders),
            channels: Channels::default(),
        })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The address of the page. Whoever has it can read all that is served.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// An address that leads to the page once, and on Linux only for the same user.
    ///
    /// Start a browser with this one, since other users can read its command line.
    pub fn invitation(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.invitation.code)
    }

    /// Serves the documentation of metrics and regions from these folders, as far as they exist.
    pub fn set_manuals(&mut self, folders: impl IntoIterator<Item = PathBuf>) {
        self.manuals =
            folders.into_iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        let folders = self.manuals.clone();
        self.explorer.session.manuals = Box::new(move |page| {
            manuals::find(&folders, page).map(|_| format!("{}{page}", manuals::ROUTE))
        });
    }

    /// Serves until the process ends.
    pub fn run(&self) {
        let connections = Connections::default();
        thread::scope(|scope| {
            for stream in self.listener.incoming() {
                let Ok(stream) = stream else {
                    // Out of file descriptors, most likely: wait for some to come back.
                    thread::sleep(Duration::from_millis(50));
                    continue;
                };
                let connection = connections.accept(stream);
                // A connection that breaks, or that no thread can be had for, concerns nobody else.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.converse(connection));
            }
        });
    }

    fn converse(&self, mut connection: Connection<'_>) -> io::Result<()> {
        let stream = &*connection.stream.clone();
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        stream.set_nodelay(true)?;
        let mut input = BufReader::new(stream);
        while let Some(head) = http::read_head(&mut input) {
            let has_body = !head.as_ref().is_ok_and(|head| head.method == "HEAD");
            let admitted = head.and_then(|head| {
                if self.invitation.redeem(&head.target, stream) {
                    return Err(Response::redirect(format!("/{}/", self.token)));
                }
                let route = self.route(&head)?;
                if !connection.authenticate() {
                    return Err(Response::refusal(
                        "503 Service Unavailable",
                        "Too many connections are open.",
                    ));
                }
                let body = head.read_body(&mut input, stream)?;
                Ok((self.respond(&head, route, &body), head.is_last))
            });
            let (response, is_last) = admitted.unwrap_or_else(|refusal| (refusal, true));
            response.send(stream, has_body, is_last)?;
            if is_last {
                stream.shutdown(Shutdown::Write)?;
                io::copy(&mut input.take(DRAINED_BYTES), &mut io::sink())?;
                break;
            }
        }
        Ok(())
    }

    /// The rest of the path after the token. A proxy may leave a prefix before it.
    fn route<'a>(&self, head: &'a Head) -> Result<&'a str, Response> {
        // Takes the same time however much of a guess is right.
        let is_token = |word: &str| {
            let differences =
                word.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
            word.len() == self.token.len() && differences == 0
        };
        let mut rest = head.target.split('?').next().unwrap_or("");
        while let Some((word, after)) = rest.split_once('/') {
            rest = after;
            if is_token(word) {
                return Ok(rest);
            }
        }
        if is_token(rest) {
            return Err(Response::redirect(format!("{}/", self.token)));
        }
        Err(Response::refusal("403 Forbidden", "Use the whole address that `cube view` printed."))
    }

    fn respond(&self, head: &Head, route: &str, body: &str) -> Response {
        match (head.method.as_str(), route) {
            ("POST", "ask") => {
                let parameter = |start: &str| {
                    head.target.split(['?', '&']).find_map(|it| it.strip_prefix(start))
                };
                let serial = parameter("serial=").and_then(|text| text.parse().ok()).unwrap_or(0);
                let asker = parameter("channel=").map(|channel| Asker { channel, serial });
                let ask =
                    || self.channels.run(asker, |cancelled| self.explorer.answer(body, cancelled));
                match catch_unwind(AssertUnwindSafe(ask)) {
                    Ok(reply) => Response::ok("application/json", reply.into_bytes()),
                    Err(_) => Response::refusal(
                        "500 Internal Server Error",
                        "A bug; the terminal says more.",
                    ),
                }
            }
            ("GET" | "HEAD", "") => self.file("index.html"),
            ("GET" | "HEAD", name) => self.file(name),
            _ => Response::refusal("400 Bad Request", "Get the page, or post a question to `ask`."),
        }
    }

    fn file(&self, name: &str) -> Response {
        let missing = |cause: &str| Response::refusal("404 Not Found", cause);
        let plugin = self.plugins.iter().find(|(address, _)| address == name);
        let manual = || manuals::find(&self.manuals, name.strip_prefix(manuals::ROUTE)?);
        if let Some(path) = plugin.map(|(_, path)| path.clone()).or_else(manual) {
            // Read each time, so that reloading the page shows an edit.
            let script = fs::read(&path).map(|script| Response::ok(content_type(name), script));
            return script.unwrap_or_else(|error| missing(&format!("{}: {error}", path.display())));
        }
        match page::file(name) {
            Some(bytes) => Response::ok(content_type(name), bytes),
            None => missing(Self::missing_page().unwrap_or("There is no such file.")),
        }
    }
}
