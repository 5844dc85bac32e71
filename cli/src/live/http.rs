//! One request and its response, on a connection of their own. This is not left to `tiny_http`,
//! which keeps a header of any length, and a thread for each caller, before any can be refused.

use std::fmt::Display;
use std::io::{self, BufRead, Write};

/// The bytes before the body, at most. A browser sends the cookies of every local server.
const LONGEST_HEAD: u64 = 64 << 10;
const MOST_HEADERS: usize = 100;
pub const LONGEST_BODY: u64 = 1 << 20;

/// No other page may frame or embed a response, and the token in its address is not passed on.
const HEADERS: &str = "\
    Referrer-Policy: no-referrer\r\n\
    Content-Security-Policy: frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n\
    Connection: close\r\n";

/// What comes before a request's body.
pub struct Head {
    pub method: String,
    pub target: String,
    pub host: Option<String>,
    pub origin: Option<String>,
    pub body_length: u64,
}

impl Head {
    /// Gives `None` if it is garbled or too long.
    pub fn read(reader: impl BufRead) -> io::Result<Option<Self>> {
        let (mut reader, mut bytes) = (reader.take(LONGEST_HEAD), Vec::new());
        while !bytes.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut bytes)? > 0 {}
        Ok(Self::parse(&bytes))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(bytes).ok().filter(httparse::Status::is_complete)?;
        let header = |name: &str| {
            let found = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name));
            found.map(|it| String::from_utf8_lossy(it.value).into_owned())
        };
        Some(Self {
            method: request.method?.to_owned(),
            target: request.path?.to_owned(),
            host: header("Host"),
            origin: header("Origin"),
            body_length: header("Content-Length").map_or(Some(0), |it| it.parse().ok())?,
        })
    }
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, media_type, body: body.into() }
    }

    pub fn text(status: u16, text: impl Display) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", text.to_string()) }
    }

    pub fn write(&self, mut stream: impl Write) -> io::Result<()> {
        let (status, media_type, length) = (self.status, self.media_type, self.body.len());
        let head = format!(
            "HTTP/1.1 {status} \r\n{HEADERS}\
             Content-Type: {media_type}\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), &self.body].concat())
    }
}
