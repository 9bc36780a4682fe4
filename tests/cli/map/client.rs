//! Speaking to `civmod map` as its page does. The benchmark uses it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

/// About what the page asks to have drawn, in the picture's units.
const LAPTOP_VIEW: [i32; 4] = [-200, -1000, 1200, 200];

pub struct Map {
    server: Child,
    pub host: String,
    pub token: String,
}

impl Map {
    pub fn start(command: &mut Command) -> Self {
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let (host, token) = address.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { server, host: host.to_owned(), token: token.trim_end_matches('/').to_owned() }
    }

    /// The status and the body.
    pub fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{start} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub fn post(&self, body: &str) -> (u16, String) {
        let headers = format!("Host: {}\r\nContent-Length: {}", self.host, body.len());
        self.send(&format!("POST /{}/act", self.token), &headers, body)
    }

    pub fn act(&self, action: Value) -> Value {
        let (status, body) = self.post(&json!({ "action": action, "look": { "area": LAPTOP_VIEW } }).to_string());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    pub fn edit(&self, edit: Value) -> Value {
        self.act(json!({ "do": "edit", "edit": edit }))
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
