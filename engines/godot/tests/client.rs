//! The live debugger's real client, for `suites/live.gd`. It connects to the address in its argument,
//! sends each line of its input as a command, and prints each message but the feeds. Both are JSON.

use std::error::Error;
use std::sync::mpsc::{TryRecvError, channel};
use std::time::Duration;
use std::{env, io, thread};

use treeherd_live::client::Client;
use treeherd_live::protocol::Message;

fn main() -> Result<(), Box<dyn Error>> {
    let client = Client::connect(&env::args().nth(1).unwrap_or_default().parse()?)?;
    let (sender, lines) = channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line)));
    loop {
        match lines.try_recv() {
            Ok(line) => _ = client.send(serde_json::from_str(&line?)?)?,
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Ok(()),
        }
        match client.receive(Duration::from_millis(1))? {
            None | Some(Message::Feed(_)) => {}
            Some(message) => println!("{}", serde_json::to_string(&message)?),
        }
    }
}
