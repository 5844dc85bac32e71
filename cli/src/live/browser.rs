//! Opens the page without putting its token on a command line, which other users can read.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use tempfile::TempPath;

use crate::files::InterruptsHeld;
use crate::terminal::warn;

/// A file that only its user can read, and that sends a browser on to the page.
#[derive(Default)]
pub struct Redirect {
    is_unwanted: AtomicBool,
}

impl Redirect {
    /// Opens `url` in the user's browser. One in the terminal returns only when it is closed.
    pub fn open(&self, url: &str) {
        thread::scope(|scope| {
            // Ctrl+C waits until the file is gone.
            let held = InterruptsHeld::new();
            let (file, address) = match write(url) {
                Ok(written) => written,
                Err(error) => return self.fail(&error),
            };
            scope.spawn(move || webbrowser::open(&address).map_err(|error| self.fail(&error)));
            while !self.is_unwanted.load(Ordering::Relaxed) && !held.is_pending() {
                thread::sleep(Duration::from_millis(50));
            }
            drop(file);
        });
    }

    /// Has the file removed.
    pub fn remove(&self) {
        self.is_unwanted.store(true, Ordering::Relaxed);
    }

    fn fail(&self, error: &io::Error) {
        self.remove();
        warn(&format!("cannot open a browser: {error}"), "open the address yourself");
    }
}

/// Gives the file and its URL. A browser that is a snap can read neither `/tmp` nor a hidden folder.
fn write(url: &str) -> io::Result<(TempPath, String)> {
    let home = std::env::home_dir().ok_or(io::ErrorKind::NotFound)?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder.prefix("treeherd-live-").suffix(".html").tempfile_in(home)?;
    write!(file, r#"<!doctype html><meta http-equiv="refresh" content="0; url={url}">"#)?;
    let address = url::Url::from_file_path(file.path());
    let address = address.map_err(|()| io::ErrorKind::InvalidFilename)?;
    Ok((file.into_temp_path(), address.into()))
}
