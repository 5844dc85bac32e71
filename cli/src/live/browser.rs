//! Opens the page without putting its token on a command line, which other users can read.

use std::io::{self, Write};
use std::sync::Mutex;

use tempfile::TempPath;

use crate::terminal::warn;

/// A file that only its user can read, and that sends a browser on to the page.
#[derive(Default)]
pub struct Redirect(Mutex<Option<TempPath>>);

impl Redirect {
    /// Opens `url` in the user's browser. One in the terminal returns only when it is closed.
    pub fn open(&self, url: &str) {
        if let Err(error) = self.write(url).and_then(|file| webbrowser::open(&file)) {
            self.remove();
            warn(&format!("cannot open a browser: {error}"), "open the address yourself");
        }
    }

    pub fn remove(&self) {
        self.keep(None);
    }

    /// Gives the file's URL. A browser that is a snap can read neither `/tmp` nor a hidden folder.
    fn write(&self, url: &str) -> io::Result<String> {
        let home = std::env::home_dir().ok_or(io::ErrorKind::NotFound)?;
        let mut builder = tempfile::Builder::new();
        let mut file = builder.prefix("treeherd-live-").suffix(".html").tempfile_in(home)?;
        write!(file, r#"<!doctype html><meta http-equiv="refresh" content="0; url={url}">"#)?;
        let address = url::Url::from_file_path(file.path());
        self.keep(Some(file.into_temp_path()));
        Ok(address.map_err(|()| io::ErrorKind::InvalidFilename)?.into())
    }

    fn keep(&self, file: Option<TempPath>) {
        *self.0.lock().expect("a panic ends the command") = file;
    }
}
