//! Requests and responses on a connection, within fixed limits.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_HEADERS: usize = 100;
const MAX_BODY_BYTES: usize = 4 << 20;

/// The page may load nothing from elsewhere, and its address, which holds the token, stays here.
const GUARDS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n";

pub(super) struct Head {
    pub(super) method: String,
    pub(super) target: String,
    pub(super) is_last: bool,
    /// The length of the body, or why it cannot be read.
    length: Result<usize, Response>,
    expects_continue: bool,
}

#[derive(Clone)]
pub(super) struct Response {
    status: &'static str,
    content_type: &'static str,
    location: Option<String>,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub(super) fn ok(content_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { status: "200 OK", content_type, location: None, body: body.into() }
    }

    pub(super) fn refusal(status: &'static str, cause: &str) -> Self {
        Self { status, ..Self::ok("text/plain; charset=utf-8", format!("{cause}\n").into_bytes()) }
    }

    pub(super) fn redirect(location: String) -> Self {
        Self { location: Some(location), ..Self::refusal("307 Temporary Redirect", "") }
    }

    pub(super) fn send(
        &self,
        mut stream: impl Write,
        has_body: bool,
        is_last: bool,
    ) -> io::Result<()> {
        let Self { status, content_type, location, body } = self;
        let location =
            location.as_ref().map(|to| format!("Location: {to}\r\n")).unwrap_or_default();
        let (length, connection) = (body.len(), if is_last { "close" } else { "keep-alive" });
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\n\
             Connection: {connection}\r\n{location}{GUARDS}\r\n"
        );
        stream.write_all(&[head.as_bytes(), if has_body { body } else { &[] }].concat())
    }
}

/// `None` if the connection ended first.
pub(super) fn read_head(stream: &mut impl BufRead) -> Option<Result<Head, Response>> {
    let mut stream = stream.take(MAX_HEAD_BYTES);
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"\n\r\n") && !bytes.ends_with(b"\n\n") {
        if stream.read_until(b'\n', &mut bytes).ok()? == 0 {
            let cause = format!("The request's head is over the limit of {MAX_HEAD_BYTES} bytes.");
            let refusal = Response::refusal("431 Request Header Fields Too Large", &cause);
            return (stream.limit() == 0).then_some(Err(refusal));
        }
    }
    Some(
        parse(&bytes)
            .ok_or_else(|| Response::refusal("400 Bad Request", "This is no HTTP request.")),
    )
}

fn parse(bytes: &[u8]) -> Option<Head> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(bytes).ok().filter(httparse::Status::is_complete)?;
    let header = |name: &str| {
        let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };
    let length = match header("content-length").map_or(Some(0), |text| text.parse().ok())? {
        _ if header("transfer-encoding").is_some() => {
            Err(Response::refusal("411 Length Required", "Give the request's Content-Length."))
        }
        length if length > MAX_BODY_BYTES as u128 => {
            let cause = format!("The request is over the limit of {MAX_BODY_BYTES} bytes.");
            Err(Response::refusal("413 Content Too Large", &cause))
        }
        length => Ok(length as usize),
    };
    Some(Head {
        method: request.method?.to_owned(),
        target: request.path?.to_owned(),
        is_last: request.version? == 0 || header("connection").is_some_and(|it| it == "close"),
        length,
        expects_continue: header("expect").is_some(),
    })
}

impl Head {
    pub(super) fn read_body(
        &self,
        input: &mut impl Read,
        mut output: impl Write,
    ) -> Result<String, Response> {
        let mut body = vec![0; self.length.clone()?];
        let interim: &[u8] =
            if self.expects_continue { b"HTTP/1.1 100 Continue\r\n\r\n" } else { &[] };
        let read = output.write_all(interim).and_then(|()| input.read_exact(&mut body));
        let text = read.ok().and_then(|()| String::from_utf8(body).ok());
        text.ok_or_else(|| {
            Response::refusal("400 Bad Request", "The request is cut off or not UTF-8.")
        })
    }
}
