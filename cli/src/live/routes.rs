//! What each of the page's addresses gives.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{Method, StatusCode, Uri, header};
use serde::Serialize;
use serde_json::json;
use treeherd_tools::live::{self, Problem, Seen, Session};
use treeherd_tools::replay::{self, Replay};

use super::browser::Redirect;

const JSON: &str = "application/json";

pub type Response = hyper::Response<Full<Bytes>>;

pub struct Routes {
    pub session: Arc<Session>,
    /// Asks for the game again.
    pub reconnect: Sender<()>,
    pub redirect: Arc<Redirect>,
}

impl Routes {
    /// Answers a request that has the token.
    pub fn answer(&self, method: &Method, uri: &Uri, body: &[u8]) -> Response {
        self.redirect.remove();
        self.route(method, uri, body)
            .unwrap_or_else(|it| with_status(StatusCode::UNPROCESSABLE_ENTITY, to_json(&it)))
    }

    fn route(&self, method: &Method, uri: &Uri, body: &[u8]) -> Result<Response, Problem> {
        let query = uri.query().unwrap_or("");
        let nothing = || Problem::new("nothing has been recorded");
        let file = |bytes| response("application/octet-stream", bytes);
        Ok(match (method.as_str(), uri.path()) {
            ("GET", "/") => response("text/html; charset=utf-8", live::page()),
            ("GET", "/update") => {
                let seen = Seen {
                    change: field(query, "change")?,
                    recording: field(query, "recording")?,
                    is_held: field(query, "held")?,
                };
                response(JSON, self.session.update(seen))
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
            _ => refusal(StatusCode::NOT_FOUND, "there is no such page"),
        })
    }
}

/// No other page may frame or embed a response, and the token in its address is not passed on.
fn response(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .header(header::CONTENT_TYPE, media_type)
        .header(header::REFERRER_POLICY, "no-referrer")
        .header(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")
        .header("cross-origin-resource-policy", "same-origin")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-store")
        .body(Full::new(body.into()))
        .expect("these headers are valid")
}

fn with_status(status: StatusCode, mut response: Response) -> Response {
    *response.status_mut() = status;
    response
}

pub fn refusal(status: StatusCode, why: impl Display) -> Response {
    with_status(status, response("text/plain; charset=utf-8", why.to_string()))
}

fn to_json(value: &impl Serialize) -> Response {
    response(JSON, serde_json::to_vec(value).expect("it has no maps"))
}

fn field<T: FromStr>(query: &str, name: &str) -> Result<T, Problem> {
    let found = url::form_urlencoded::parse(query.as_bytes()).find(|(field, _)| field == name);
    let value = found.and_then(|(_, value)| value.parse().ok());
    value.ok_or_else(|| Problem::new(format!("the address has no proper `{name}`")))
}
