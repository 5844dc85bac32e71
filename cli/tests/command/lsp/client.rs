//! A server process, and messages to and from it. The benchmark uses this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub process: Child,
    /// When the last byte of the latest message came.
    pub arrival: Instant,
    bodies: Receiver<(Instant, Vec<u8>)>,
    /// Messages that came while another was awaited.
    pub unread: Vec<Value>,
    requests_sent: u32,
}

impl Client {
    pub fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_treeherd"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, bodies) = mpsc::channel();
        std::thread::spawn(move || {
            let mut headers = String::new();
            while output.read_line(&mut headers).unwrap() > 0 {
                if let Some(header) = headers.strip_suffix("\r\n\r\n") {
                    let length = header.strip_prefix("Content-Length: ").unwrap();
                    let mut body = vec![0; length.parse().unwrap()];
                    output.read_exact(&mut body).unwrap();
                    _ = sender.send((Instant::now(), body));
                    headers.clear();
                }
            }
        });
        Self { process, arrival: Instant::now(), bodies, unread: Vec::new(), requests_sent: 0 }
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.process
            .stdin
            .as_ref()
            .unwrap()
            .write_all(&[header.as_bytes(), body].concat())
            .unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request, and gives its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u32 {
        self.requests_sent += 1;
        self.send(json!({ "id": self.requests_sent, "method": method, "params": params }));
        self.requests_sent
    }

    #[track_caller]
    pub fn response(&mut self, id: u32) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result of a request that must not fail.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.unread.iter().position(&is_it) {
            return self.unread.remove(place);
        }
        loop {
            let Ok((arrival, body)) = self.bodies.recv_timeout(PATIENCE) else {
                panic!("the server sent only {:#?}", self.unread)
            };
            self.arrival = arrival;
            match serde_json::from_slice(&body).unwrap() {
                message if is_it(&message) => return message,
                message => self.unread.push(message),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
