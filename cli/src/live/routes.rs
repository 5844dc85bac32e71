//! What each of the page's addresses gives.

use std::fmt::Display;
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use serde::Serialize;
use serde_json::json;
use tiny_http::{Method, Request};
use treeherd_tools::live::{self, Problem, Seen, Session};
use treeherd_tools::replay::{self, Replay};

/// The bytes of a request, at most.
const LONGEST: u64 = 1 << 20;

const JSON: &str = "application/json";

pub struct Routes {
    pub session: Arc<Session>,
    pub reconnect: Sender<()>,
}

pub struct Content {
    pub status: u16,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Content {
    pub fn text(status: u16, text: impl Display) -> Self {
        Self { status, media_type: "text/plain; charset=utf-8", body: text.to_string().into() }
    }

    fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, media_type, body: body.into() }
    }

    fn json(value: &impl Serialize) -> Self {
        Self::new(JSON, serde_json::to_vec(value).expect("it has no maps"))
    }
}

impl Routes {
    pub fn answer(&self, request: &mut Request) -> Content {
        self.route(request).unwrap_or_else(|it| Content { status: 422, ..Content::json(&it) })
    }

    fn route(&self, request: &mut Request) -> Result<Content, Problem> {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let nothing = || Problem::new("nothing has been recorded");
        let file = |bytes| Content::new("application/octet-stream", bytes);
        Ok(match (request.method(), path) {
            (Method::Get, "/") => Content::new("text/html; charset=utf-8", live::page()),
            (Method::Get, "/update") => {
                let seen = Seen {
                    change: field(query, "change")?,
                    recording: field(query, "recording")?,
                    is_held: field(query, "held")?,
                };
                Content::new(JSON, self.session.update(seen))
            }
            (Method::Get, "/recording") => file(self.session.file().ok_or_else(nothing)?),
            (Method::Get, "/earlier") => file(self.session.earlier_file().ok_or_else(nothing)?),
            (Method::Get, "/scenario") => {
                let recording = self.session.recording().ok_or_else(nothing)?;
                let Replay { text, omissions, .. } =
                    replay::scenario(&recording, field(query, "slot")?).map_err(Problem::new)?;
                Content::json(&json!({ "text": text, "omissions": omissions }))
            }
            (Method::Post, "/request") => {
                let request = serde_json::from_reader(request.as_reader().take(LONGEST));
                let wrong = |error| Problem::new(format!("the request cannot be read: {error}"));
                Content::json(&self.session.perform(request.map_err(wrong)?)?)
            }
            (Method::Post, "/reconnect") => Content::json(&self.reconnect.send(()).is_ok()),
            _ => Content::text(404, "there is no such page"),
        })
    }
}

fn field<T: FromStr>(query: &str, name: &str) -> Result<T, Problem> {
    let found = url::form_urlencoded::parse(query.as_bytes()).find(|(field, _)| field == name);
    let value = found.and_then(|(_, value)| value.parse().ok());
    value.ok_or_else(|| Problem::new(format!("the address has no proper `{name}`")))
}
