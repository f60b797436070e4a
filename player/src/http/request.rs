//! What to ask a server.

use serde::Serialize;

/// An HTTP request, for [`Http::send`](super::Http::send).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Request {
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) seconds: f32,
    #[serde(skip)]
    pub(crate) body: Option<Vec<u8>>,
}

impl Request {
    /// A request by any method. Only a page can resolve a relative URL, against its own.
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        Self {
            method: method.to_ascii_uppercase(),
            url: url.into(),
            headers: Vec::new(),
            seconds: 30.0,
            body: None,
        }
    }

    /// A `GET`.
    pub fn get(url: impl Into<String>) -> Self {
        Self::new("GET", url)
    }

    /// A `POST`.
    pub fn post(url: impl Into<String>) -> Self {
        Self::new("POST", url)
    }

    /// Sets a header. A line break in it fails the request.
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sends these bytes.
    pub fn body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// Sends a value as JSON. Fails if JSON cannot hold it, as with a map whose keys are not strings.
    pub fn json(self, value: &impl Serialize) -> serde_json::Result<Self> {
        Ok(self.header("Content-Type", "application/json").body(serde_json::to_vec(value)?))
    }

    /// Gives up after this many seconds in all, up to a day, instead of 30.
    pub fn timeout(self, seconds: f32) -> Self {
        Self { seconds: if seconds > 0.0 { seconds.min(86_400.0) } else { 0.0 }, ..self }
    }
}
