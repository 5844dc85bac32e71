//! `treeherd live`, on a game in this process. `tools/tests/page` has the tests with a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use treeherd_live::{Address, Debugger, Options};
use treeherd_vm::{Collector, Crowd, Program};

use crate::sandbox::{DOOR, Ran, Sandbox};

/// Ticks three visitors until it is dropped.
struct Game {
    address: Address,
    _running: Sender<()>,
}

impl Game {
    fn start(home: &Sandbox, name: &str) -> Self {
        let debugger = Debugger::with_options(Options::new().name(name).home(home.path("")));
        let (mut debugger, (running, stopped)) = (debugger.unwrap(), mpsc::channel());
        let game = Self { address: *debugger.address(), _running: running };
        let bytes = treeherd_compiler::compile_text("door.bt", DOOR).into_bytes().unwrap();
        let mut crowd = Crowd::new(&Program::load(&bytes).unwrap(), "Visitor").unwrap();
        crowd.spawn_many(3);
        let frame = Duration::from_millis(5);
        thread::spawn(move || {
            while stopped.recv_timeout(frame) == Err(RecvTimeoutError::Timeout) {
                if debugger.update("visitors", &mut crowd).should_tick() {
                    crowd.tick(frame, &mut Collector::new());
                }
            }
        });
        game
    }

    fn port(&self) -> u16 {
        self.address.socket().port()
    }
}

/// The command, which finds only the games of this `home`.
fn live(home: &Sandbox, arguments: &str) -> Command {
    let mut command = home.command(&format!("live {arguments}"));
    command.env("HOME", home.path("")).env("USERPROFILE", home.path(""));
    command
}

/// The running command, as its page sees it.
struct Served {
    child: Child,
    host: String,
    token: String,
}

struct Response {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Served {
    fn start(home: &Sandbox, arguments: &str) -> Self {
        Self::of(live(home, arguments).arg("--no-open"))
    }

    fn of(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = url.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    fn exchange(&self, line: &str, headers: &str, body: &str) -> Response {
        let length = body.len();
        self.send(&format!(
            "{line} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn send(&self, request: &str) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap();
        Response { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body }
    }

    /// `line` ends in `?` or `&`.
    fn ask(&self, line: &str, body: &str) -> Response {
        self.exchange(&format!("{line}token={}", self.token), &format!("Host: {}", self.host), body)
    }

    fn request(&self, request: &Value) -> Value {
        serde_json::from_slice(&self.ask("POST /request?", &request.to_string()).body).unwrap()
    }

    /// The first update of which `holds`.
    #[track_caller]
    fn until(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut update = Value::Null;
        for _ in 0..5_000 {
            let body = self.ask("GET /update?change=0&recording=0&held=false&", "").body;
            update = serde_json::from_slice(&body).unwrap();
            if holds(&update) {
                return update;
            }
            thread::sleep(Duration::from_millis(20));
        }
        panic!("it never came to that: {}", update["game"])
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_says_why_it_has_no_game_to_show() {
    let home = Sandbox::new();
    let run = |arguments: &str| Ran::from(live(&home, arguments).arg("--no-open"));
    run("").ends(1, "no game is running").ends(1, "Debugger::start");
    run("localhost").ends(2, "not an address");
    run("--frames 0").ends(2, "--frames");

    let games = ["Ants", "Bees"].map(|name| Game::start(&home, name));
    let several = run("").ends(1, "several games are running");
    for (game, name) in games.iter().zip(["Ants", "Bees"]) {
        let line = several.err.lines().find(|line| line.contains(name)).unwrap();
        assert!(line.ends_with(&format!("treeherd live {}", game.port())), "{line}");
        let served = Served::start(&home, &game.port().to_string());
        served.until(|it| it["game"]["name"] == name);
    }
    run("1").ends(1, "no game of yours listens on port 1");

    let address = games[0].address;
    run(&format!("ws://{}/?token={}", address.socket(), "0".repeat(32))).ends(1, "refused");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    run(&format!("{address} --port {port}")).ends(1, &format!("cannot listen on 127.0.0.1:{port}"));
}

#[test]
fn only_its_own_page_is_served() {
    let home = Sandbox::new();
    let game = Game::start(&home, "Door");
    let served = Served::start(&home, &game.address.to_string());
    let Served { host, token, .. } = &served;
    assert!(host.starts_with("127.0.0.1:") && !game.address.to_string().contains(token));

    let (own, pause) = (format!("Host: {host}"), r#"{"do":"pause"}"#);
    for line in ["GET /", "GET /update", "GET /recording", "POST /request", "POST /reconnect"] {
        for (query, headers) in [
            ("", &own),
            (&format!("?token={}", "0".repeat(32)), &own),
            (&format!("?token={token}"), &format!("{own}\r\nOrigin: http://other.example")),
            (&format!("?token={token}"), &format!("{own}\r\nOrigin: null")),
            (&format!("?token={token}"), &"Host: other.example".to_owned()),
        ] {
            let response = served.exchange(&format!("{line}{query}"), headers, pause);
            assert_eq!(response.status, 403, "{line}{query} {headers}");
        }
    }
    assert_ne!(served.until(|it| it["recording"].is_object())["game"]["pace"], "paused");

    let page = served.ask("GET /?", "");
    assert_eq!(page.status, 200);
    for header in ["referrer-policy: no-referrer", "frame-ancestors 'none'"] {
        assert!(page.head.contains(header), "{}", page.head);
    }
    assert_eq!(served.ask("GET /door.bt?", "").status, 404);
    assert_eq!(served.ask("GET /update?", "").status, 422);
    assert_eq!(served.ask("POST /request?", "{").status, 422);
}

#[test]
fn a_garbled_or_silent_caller_is_let_go() {
    let home = Sandbox::new();
    let _game = Game::start(&home, "Door");
    let served = Served::start(&home, "");
    served.until(|it| it["game"]["name"] == "Door");
    let own = format!("Host: {}", served.host);
    let post = format!("POST /request?token={}", served.token);
    assert_eq!(served.exchange("GET", "\0", "").status, 400);
    let cookie = |bytes| format!("{own}\r\nCookie: {}", "x".repeat(bytes));
    assert_eq!(served.exchange(&post, &cookie(60_000), r#"{"do":"resume"}"#).status, 200);
    assert_eq!(served.exchange(&post, &cookie(70_000), "").status, 431);
    let request = |rest: &str| format!("{post} HTTP/1.1\r\n{own}\r\n{rest}");
    let long = " ".repeat(1 << 20);
    assert_eq!(served.exchange(&post, &own, &long).status, 422);
    assert_eq!(served.send(&request("Content-Length: 1048577\r\n\r\n")).status, 413);
    let chunks = format!("Transfer-Encoding: chunked\r\n\r\n100001\r\n{long} \r\n0\r\n\r\n");
    assert_eq!(served.send(&request(&chunks)).status, 413);

    // The first is pushed out. The last is waited for, but only for five seconds.
    let began = Instant::now();
    let mut silent = Vec::from_iter((0..40).map(|_| TcpStream::connect(&served.host).unwrap()));
    assert_eq!(silent[0].read(&mut [0]).unwrap(), 0);
    assert_eq!(served.ask("GET /?", "").status, 200);
    _ = silent[39].write_all(b"GET / HTTP/1.1\r\n\r\n");
    let answer = std::io::read_to_string(&silent[39]).unwrap_or_default();
    assert!(answer.starts_with("HTTP/1.1 403") || began.elapsed() >= Duration::from_secs(5));
    assert_eq!(served.send(&request("Content-Length: 9\r\n\r\n{")).status, 400);
    assert_eq!(silent[38].read(&mut [0]).unwrap(), 0);
}

/// The command, and the file that it has given a browser which does nothing with it.
#[cfg(target_os = "linux")]
fn opened_in_browser(home: &Sandbox) -> (Served, std::path::PathBuf) {
    // The browser shares no output with the command, so it writes its arguments to a pipe.
    assert!(Command::new("mkfifo").arg(home.path("opened")).status().unwrap().success());
    home.write("browser.sh", r#"printf %s "$*" > opened"#);
    let served = Served::of(live(home, "").env("BROWSER", "sh browser.sh"));
    let opened = String::from_utf8(home.read("opened")).unwrap();
    assert!(!opened.contains(&served.token), "{opened}");
    (served, url::Url::parse(&opened).unwrap().to_file_path().unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_given_a_private_file_in_place_of_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let home = Sandbox::new();
    let _game = Game::start(&home, "Door");
    let (served, file) = opened_in_browser(&home);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let page = format!("url=http://{}/?token={}\"", served.host, served.token);
    assert!(std::fs::read_to_string(&file).unwrap().contains(&page));
    served.until(|_| !file.exists());
}

/// Ctrl+C takes the same way, but a test that runs in the background ignores that signal.
#[test]
#[cfg(target_os = "linux")]
fn a_signal_before_the_page_is_loaded_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;

    let home = Sandbox::new();
    let _game = Game::start(&home, "Door");
    let (mut served, file) = opened_in_browser(&home);
    assert!(file.exists());
    let kill = format!("kill -TERM {}", served.child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(served.child.wait().unwrap().signal(), Some(libc::SIGTERM));
    assert!(!file.exists());
}

#[test]
fn a_session_breaks_explains_and_outlasts_its_game() {
    let home = Sandbox::new();
    let game = Game::start(&home, "Door");
    let served = Served::start(&home, "");
    let recording = &served.until(|it| it["recording"]["ticks"][0].is_number())["recording"];
    let rows = recording["parts"][0]["program"]["rows"].as_array().unwrap();
    let enter = rows.iter().find(|row| row["action"] == "Enter").unwrap();
    let at = json!({"frame": recording["firstFrame"], "node": enter["node"]});

    let set =
        json!({"do": "setBreakpoint", "at": at, "on": "enters", "slot": null, "test": "open"});
    let write = |slot, value| json!({"do": "write", "slot": slot, "key": "open", "value": value});
    assert_eq!(served.request(&set)["message"], Value::Null);
    let shown = &served.until(|_| true)["game"];
    assert_eq!(shown["armed"], json!([shown["breakpoints"][0]["id"]]), "the game has it already");
    assert_eq!(served.request(&set)["message"], "there is such a breakpoint already");
    assert_eq!(served.request(&write(2, "yes"))["field"], 0);
    assert_eq!(served.request(&write(2, "true"))["message"], Value::Null);
    let hit = served.until(|it| it["game"]["focus"]["slot"] == 2);
    assert_eq!(hit["game"]["pace"], "paused");
    let found = served.request(&json!({"do": "find", "action": "Knock", "test": "", "from": 0}));
    assert_eq!(found, json!({"slots": [0, 1], "total": 2}));

    drop(game);
    served.until(|it| it["game"]["pace"] == "disconnected");
    assert_eq!(served.request(&write(2, "false"))["message"], "the game is not connected");
    home.write("door.btr", served.ask("GET /recording?", "").body);
    assert!(home.run("why door.btr --agent 2").ok().contains("started  `Enter`"));

    let _restarted = Game::start(&home, "Door");
    served.until(|it| it["game"]["hasEarlier"] == true && it["recording"].is_object());
    served.request(&write(1, "true"));
    served.until(|it| it["game"]["focus"]["slot"] == 1);
    assert_eq!(served.ask("GET /earlier?", "").body, home.read("door.btr"));
}
