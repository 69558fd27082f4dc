//! Connections, and whom they are accepted from.

mod http;

use std::io::{self, BufReader, ErrorKind};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use self::http::Head;
pub use self::http::Response;
use crate::api::Api;

/// A connection that is silent, or does not read, for this long is closed.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_CONNECTIONS: usize = 200;

pub fn serve(listener: &TcpListener, port: u16, api: &Arc<Api>) {
    for stream in listener.incoming().flatten().filter(|_| Arc::strong_count(api) < MOST_CONNECTIONS) {
        let api = Arc::clone(api);
        // With no thread to be had, the connection is closed and the page asks again.
        let _ = std::thread::Builder::new().spawn(move || match converse(&stream, port, &api) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let why = format!("The request cannot be read: {error}.");
                _ = Response::refusal("400 Bad Request", &why).write(&mut &stream);
            }
            _ => {}
        });
    }
}

fn converse(mut stream: &TcpStream, port: u16, api: &Api) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let head = Head::read(&mut reader)?;
        if let Some(why) = objection(&head, port) {
            return Response::refusal("403 Forbidden", why).write(&mut stream);
        }
        let body = head.read_body(&mut reader)?;
        let response = match (head.method.as_str(), head.path.strip_prefix("/api/")) {
            ("POST", Some(name)) => api.answer(name, &body),
            ("GET", None) => api.page(&head.path),
            _ => None,
        };
        response.unwrap_or_else(|| Response::refusal("404 Not Found", "There is nothing here.")).write(&mut stream)?;
        if head.values("connection").any(|value| value.eq_ignore_ascii_case("close")) {
            return Ok(());
        }
    }
}

/// Any web page can make a browser send requests to this machine, under its own name too if it controls that name.
fn objection(head: &Head, port: u16) -> Option<&'static str> {
    let is_own = |host: &str| match host.rsplit_once(':').unwrap_or((host, "80")) {
        ("127.0.0.1" | "localhost", given) => given == port.to_string(),
        _ => false,
    };
    let hosts: Vec<&str> = head.values("host").collect();
    let &[host] = &hosts[..] else { return Some("The request must name one host.") };
    let is_json = |kind: &str| kind.split(';').next() == Some("application/json");
    if !is_own(host) {
        Some("The studio answers only as 127.0.0.1 or localhost.")
    } else if head.values("origin").any(|origin| origin.strip_prefix("http://") != Some(host))
        || head.values("sec-fetch-site").any(|site| site != "same-origin" && site != "none")
    {
        Some("The studio answers only its own page. Open its address in the address bar.")
    } else if head.method != "GET" && !head.values("content-type").any(is_json) {
        Some("The request must be JSON.")
    } else {
        None
    }
}
