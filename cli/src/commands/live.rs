//! `treeherd live`.

use std::num::NonZeroUsize;
use std::sync::{Arc, mpsc};
use std::thread;

use treeherd_bindings::stack::with_room;
use treeherd_live::Address;
use treeherd_tools::live::Session;

use crate::failure::Failure;
use crate::live::{Server, games};
use crate::terminal::{Output, announce, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The address of the game's debugger [default: that of your one running game]
    #[arg(value_name = "ADDRESS")]
    address: Option<Address>,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Serve the page on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Keep so many of the latest frames
    #[arg(long, value_name = "N", default_value = "1200")]
    frames: NonZeroUsize,
}

pub fn execute(arguments: Arguments, out: &mut Output) -> Result<(), Failure> {
    let address = arguments.address.map_or_else(games::only, Ok)?;
    let session = Arc::new(Session::new(arguments.frames.get()));
    let (reconnect, reconnects) = mpsc::channel();
    // First, since connecting takes the game from any other debugger.
    let server = Server::bind(arguments.port.unwrap_or(0), session.clone(), reconnect)?;
    let client = games::connect(&address)?;
    thread::spawn(move || with_room(move || games::follow(&session, address, client, &reconnects)));

    let url = server.url();
    writeln!(out, "{url}");
    out.flush();
    announce("The debugger is at that address. Press Ctrl+C to stop it; the game goes on.");
    if !arguments.no_open {
        // A browser in the terminal returns only when it is closed.
        thread::spawn(move || {
            if let Err(error) = webbrowser::open(&url) {
                warn(&format!("cannot open a browser: {error}"), "open the address yourself");
            }
        });
    }
    server.serve()
}
