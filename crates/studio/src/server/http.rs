//! As much of HTTP/1.1 as a browser on the same machine needs.

use std::io::{self, BufRead, ErrorKind, Read, Write};

const MOST_HEAD_BYTES: u64 = 32 << 10;
const MOST_HEADERS: usize = 100;
/// The largest request is a plan that is being brought into the project.
const MOST_BODY_BYTES: u64 = 128 << 20;

pub struct Head {
    pub method: String,
    /// Without any query.
    pub path: String,
    headers: Vec<(String, String)>,
}

fn invalid(cause: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

impl Head {
    pub fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let (mut bytes, mut stream) = (Vec::new(), stream.take(MOST_HEAD_BYTES));
        while !bytes.ends_with(b"\r\n\r\n") {
            if stream.read_until(b'\n', &mut bytes)? == 0 {
                return Err(if stream.limit() == 0 {
                    invalid("its head is too long")
                } else {
                    ErrorKind::UnexpectedEof.into()
                });
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&bytes).map_err(|error| invalid(&error.to_string()))?;
        let header = |it: &httparse::Header| (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into_owned());
        Ok(Self {
            method: request.method.unwrap_or_default().to_owned(),
            path: request.path.and_then(|path| path.split('?').next()).unwrap_or_default().to_owned(),
            headers: request.headers.iter().map(header).collect(),
        })
    }

    /// `name` is in lower case.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(move |header| header.0 == name).map(|header| header.1.as_str())
    }

    pub fn read_body(&self, stream: &mut impl Read) -> io::Result<Vec<u8>> {
        let length = self.values("content-length").next().map_or(Some(0), |length| length.parse::<u64>().ok());
        let length = length.filter(|_| self.values("transfer-encoding").next().is_none());
        let length = length.ok_or_else(|| invalid("it must state its length"))?;
        if length > MOST_BODY_BYTES {
            return Err(invalid("it is larger than 128 MiB"));
        }
        let mut body = Vec::new();
        if stream.take(length).read_to_end(&mut body)? as u64 != length {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        Ok(body)
    }
}

pub struct Response {
    pub status: &'static str,
    pub kind: &'static str,
    /// Its content security policy.
    pub policy: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub fn new(kind: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: "200 OK", kind, policy: "frame-ancestors 'none'", body: body.into() }
    }

    pub fn refusal(status: &'static str, why: &str) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", why) }
    }

    pub fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let Self { status, kind, policy, body } = self;
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nContent-Security-Policy: {policy}\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n",
            body.len()
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(body)
    }
}
