//! `treeherd live`.

use std::num::NonZeroUsize;
use std::sync::{Arc, mpsc};
use std::thread;

use treeherd_bindings::stack::with_room;
use treeherd_tools::live::Session;

use crate::failure::Failure;
use crate::live::games::{self, Choice};
use crate::live::{Redirect, Routes, Server};
use crate::terminal::{Output, announce};

#[derive(clap::Args)]
pub struct Arguments {
    /// The debugger's address, or just its port if the game is yours [default: your one game]
    #[arg(value_name = "ADDRESS")]
    game: Option<Choice>,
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
    let address = games::find(arguments.game)?;
    let session = Arc::new(Session::new(arguments.frames.get()));
    let (reconnect, reconnects) = mpsc::channel();
    // First, since connecting takes the game from any other debugger.
    let server = Server::bind(arguments.port.unwrap_or(0))?;
    let client = games::connect(&address)?;
    let redirect = Arc::new(Redirect::default());
    let routes = Routes { session: session.clone(), reconnect, redirect: redirect.clone() };
    thread::spawn(move || with_room(move || games::follow(&session, address, client, &reconnects)));

    let url = server.url();
    writeln!(out, "{url}");
    out.flush();
    announce("The debugger is at that address. Press Ctrl+C to stop it; the game goes on.");
    thread::scope(|scope| {
        if !arguments.no_open {
            scope.spawn(|| redirect.open(url));
        }
        server.serve(routes)
    })
}
