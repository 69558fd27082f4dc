//! A studio on a free port, and a client for it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use passerby_sim::Registry;
use passerby_studio::Studio;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const SCENE: &str = r#"# A hall to try things in.
duration = 60 # seconds
door = [{ name = "gate", line = "LINESTRING (16 0, 16 10)" }]
object = [
    # By the wall
    { kind = "bench", at = [3, 0.4] },
    { kind = "bench", at = [6, 0.4] },
]

[[level]]
name = "ground"
plan = "hall.wkt"

[[place]]
name = "east"
kind = "exit"
area = "POLYGON ((19 0, 20 0, 20 10, 19 10, 19 0))"

[[crowd]]
name = "cast"
people = "people.csv"
traits = { helpful = 1, courage = 0, caring = 1 }
"#;
const PEOPLE: &str = "id,x,y,heading,goal\njane,8,5,0,\n<script>,5,5,0,\nbob,2,8,0,east\n";

pub fn hall() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("scene.toml", SCENE), ("hall.wkt", "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))"), ("people.csv", PEOPLE)];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(began.elapsed() < Duration::from_secs(60), "never came: {what}"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Client {
    pub host: String,
}

impl Client {
    pub fn open(target: &Path) -> Self {
        let studio = Studio::open(Some(target), target, 0, Registry::standard).unwrap();
        let host = studio.address().trim_start_matches("http://").trim_end_matches('/').to_owned();
        std::thread::spawn(|| studio.serve());
        Self { host }
    }

    /// The status and the body.
    pub fn send(&self, line: &str, headers: &str, body: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let request =
            format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.split_off(answer.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8_lossy(&answer[9..12]).parse().unwrap(), body)
    }

    pub fn own_headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\n", self.host)
    }

    fn post(&self, name: &str, body: &Value) -> Vec<u8> {
        self.send(&format!("POST /api/{name}"), &self.own_headers(), &body.to_string()).1
    }

    pub fn ask(&self, name: &str, body: Value) -> Value {
        let answer: Value = serde_json::from_slice(&self.post(name, &body)).unwrap();
        assert!(answer.get("refused").is_none(), "{body}: {answer}");
        answer
    }

    /// Why it is refused.
    pub fn refusal(&self, name: &str, body: Value) -> String {
        let answer: Value = serde_json::from_slice(&self.post(name, &body)).unwrap();
        answer.get("refused").unwrap_or_else(|| panic!("{body} was done")).to_string()
    }

    /// The header of a frame of all that is west of `east`.
    pub fn frame(&self, east: f32) -> Value {
        let bytes = self.post("frame", &json!({ "min": [-1, -1], "max": [east, 11], "rest": true }));
        let length = u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
        serde_json::from_slice(&bytes[4..][..length]).unwrap()
    }

    pub fn status(&self) -> Value {
        self.frame(0.0)["session"].take()
    }

    /// Returns the digest there.
    pub fn seek(&self, time: f64) -> Value {
        self.ask("command", json!({ "do": "seek", "time": time }));
        eventually("the end of a seek", || Some(self.status()).filter(|status| status["sought"].is_null()))["digest"]
            .take()
    }

    pub fn give(&self, input: Value) {
        self.ask("command", json!({ "do": "give", "input": input }));
    }

    pub fn edit(&self, what: &str) {
        self.ask("edit", json!({ "do": what }));
    }

    pub fn edit_respond(&self, change: Value) {
        self.ask("edit", json!({ "do": "network", "name": "respond", "change": change }));
    }

    pub fn state(&self) -> Value {
        self.ask("state", Value::Null)
    }

    /// The network and the choice of someone's first response.
    pub fn response_of(&self, person: &str) -> (String, String) {
        let story = self.ask("story", json!(person));
        let reasons = story["entries"].as_array().unwrap().iter().map(|entry| &entry["reasoning"]);
        let words =
            reasons.filter_map(|it| Some((it["network"].as_str()?.to_owned(), it["choice"].as_str()?.to_owned())));
        words.into_iter().find(|it| it.0.starts_with("respond")).unwrap_or_else(|| panic!("no response in {story}"))
    }
}
