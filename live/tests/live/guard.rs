//! Who is let in.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use treeherd_live::Address;
use treeherd_live::client::{Client, Error};
use treeherd_live::guard::{Guard, Refusal, Token};

use crate::rig::{Rig, debugger};

const VERSION: &str = concat!("treeherd-version: ", env!("CARGO_PKG_VERSION"), "\r\n");

/// The status of the answer to a WebSocket request, and all the rest of a refusal.
fn knock(address: &Address, target: &str, headers: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address.socket()).unwrap();
    let request = format!(
        "GET {target} HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n{headers}\r\n"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let (mut reader, mut text) = (BufReader::new(stream), String::new());
    reader.read_line(&mut text).unwrap();
    let status = text.split(' ').nth(1).unwrap().parse().unwrap();
    if status != 101 {
        reader.read_to_string(&mut text).unwrap();
    }
    (status, text)
}

fn target(address: &Address) -> String {
    address.to_string().replace(&format!("ws://{}", address.socket()), "")
}

#[test]
fn it_listens_on_loopback_with_a_token_of_its_own() {
    let (one, other) = (debugger(), debugger());
    assert!(one.address().socket().ip().is_loopback());
    assert_ne!(target(one.address()), target(other.address()));
    assert!(!format!("{one:?}").contains(&target(one.address())["/?token=".len()..]));
}

#[test]
fn refused_callers_are_told_why_and_do_not_disturb_the_client() {
    let mut rig = Rig::new(1);
    let address = *rig.game.debugger.address();
    let (good, host) = (target(&address), format!("Host: {}\r\n", address.socket()));
    let wrong = format!("/?token={}", Token::random().unwrap());
    let rebound = "Host: game.example\r\nOrigin: http://game.example\r\n";
    for (target, headers, expected, words) in [
        ("/", format!("{host}{VERSION}"), 403, "token"),
        (&wrong, format!("{host}{VERSION}"), 403, "token"),
        (&good[..good.len() - 2], format!("{host}{VERSION}"), 403, "token"),
        (&good, format!("{host}{VERSION}Origin: http://game.example\r\n"), 403, "other sites"),
        (&good, format!("{host}{VERSION}Origin: null\r\n"), 403, "other sites"),
        (&good, format!("{host}{VERSION}Origin: é\r\n"), 403, "other sites"),
        (&good, format!("{rebound}{VERSION}"), 403, "host"),
        (&good, VERSION.into(), 403, "host"),
        (&good, format!("{host}treeherd-version: 9.9.9\r\n"), 409, "this client has 9.9.9"),
    ] {
        let (status, text) = knock(&address, target, &headers);
        assert!(status == expected && text.contains(words), "{headers}: {text}");
    }
    rig.settle();
    assert_eq!(knock(&address, &good, &format!("{host}{VERSION}")).0, 101);
}

#[test]
fn a_client_passes_the_refusal_on() {
    let debugger = debugger();
    let address = format!("ws://{}/?token={}", debugger.address().socket(), "0".repeat(32));
    let error = Client::connect(&address.parse().unwrap()).err();
    assert_eq!(error, Some(Error::Refused(Refusal::Token.to_string())));
}

#[test]
fn only_its_own_hosts_and_origins_pass() {
    let token = Token::random().unwrap();
    let check = |listening: &str, host, origin| {
        let guard = Guard::new(token, listening.parse().unwrap());
        guard.check(Some(host), origin, &format!("/page?a=b&token={token}"))
    };
    for host in ["127.0.0.1:1", "localhost:2", "LOCALHOST", "[::1]:1"] {
        assert_eq!(check("127.0.0.1:1", host, None), Ok(()));
    }
    for host in ["", "localhost.example", "127.0.0.1.example:1", "a@127.0.0.1", "192.0.2.1:1"] {
        assert_eq!(check("127.0.0.1:1", host, None), Err(Refusal::Host), "{host}");
    }
    assert_eq!(check("0.0.0.0:1", "192.0.2.1:1", None), Ok(()));
    assert_eq!(check("0.0.0.0:1", "game.example:1", None), Err(Refusal::Host));
    assert_eq!(check("127.0.0.1:1", "localhost:1", Some("http://localhost:1")), Ok(()));
    for origin in ["http://localhost:2", "http://localhost:11", "https://localhost:1", ""] {
        assert_eq!(check("127.0.0.1:1", "localhost:1", Some(origin)), Err(Refusal::Origin));
    }
}

#[test]
fn an_address_is_read_as_it_is_written() {
    let address = *debugger().address();
    assert_eq!(format!(" {address}\r\n").parse(), Ok(address));
    for (text, words) in [
        ("127.0.0.1:4000", "another form"),
        ("ws://127.0.0.1/?token=00", "a port"),
        ("ws://127.0.0.1:4000/?token=00", "32 hex digits"),
    ] {
        assert!(text.parse::<Address>().unwrap_err().to_string().contains(words));
    }
}
