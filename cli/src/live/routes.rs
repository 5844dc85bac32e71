//! What each of the page's addresses gives.

use std::str::FromStr;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use serde::Serialize;
use serde_json::json;
use treeherd_tools::live::{self, Problem, Seen, Session};
use treeherd_tools::replay::{self, Replay};

use super::http::{Head, Response};

const JSON: &str = "application/json";

pub struct Routes {
    pub session: Arc<Session>,
    pub reconnect: Sender<()>,
}

impl Routes {
    pub fn answer(&self, head: &Head, body: &[u8]) -> Response {
        self.route(head, body).unwrap_or_else(|it| Response { status: 422, ..to_json(&it) })
    }

    fn route(&self, head: &Head, body: &[u8]) -> Result<Response, Problem> {
        let (path, query) = head.target.split_once('?').unwrap_or((&head.target, ""));
        let nothing = || Problem::new("nothing has been recorded");
        let file = |bytes| Response::new("application/octet-stream", bytes);
        Ok(match (head.method.as_str(), path) {
            ("GET", "/") => Response::new("text/html; charset=utf-8", live::page()),
            ("GET", "/update") => {
                let seen = Seen {
                    change: field(query, "change")?,
                    recording: field(query, "recording")?,
                    is_held: field(query, "held")?,
                };
                Response::new(JSON, self.session.update(seen))
            }
            ("GET", "/recording") => file(self.session.file().ok_or_else(nothing)?),
            ("GET", "/earlier") => file(self.session.earlier_file().ok_or_else(nothing)?),
            ("GET", "/scenario") => {
                let recording = self.session.recording().ok_or_else(nothing)?;
                let Replay { text, omissions, .. } =
                    replay::scenario(&recording, field(query, "slot")?).map_err(Problem::new)?;
                to_json(&json!({ "text": text, "omissions": omissions }))
            }
            ("POST", "/request") => {
                let request = serde_json::from_slice(body);
                let wrong = |error| Problem::new(format!("the request cannot be read: {error}"));
                to_json(&self.session.perform(request.map_err(wrong)?)?)
            }
            ("POST", "/reconnect") => to_json(&self.reconnect.send(()).is_ok()),
            _ => Response::text(404, "there is no such page"),
        })
    }
}

fn to_json(value: &impl Serialize) -> Response {
    Response::new(JSON, serde_json::to_vec(value).expect("it has no maps"))
}

fn field<T: FromStr>(query: &str, name: &str) -> Result<T, Problem> {
    let found = url::form_urlencoded::parse(query.as_bytes()).find(|(field, _)| field == name);
    let value = found.and_then(|(_, value)| value.parse().ok());
    value.ok_or_else(|| Problem::new(format!("the address has no proper `{name}`")))
}
