//! What came of a request.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::RequestId;

/// The event that ends each request, well or not.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct HttpResponse {
    /// What [`Http::send`](super::Http::send) returned.
    pub request: RequestId,
    /// What was asked for.
    pub url: String,
    /// The server's answer, whatever its status, or why there was none.
    pub answer: Result<Answer, String>,
}

/// What a server said.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Answer {
    /// 200, 404 and so on.
    pub status: u16,
    /// With names in lower case. A page sees only those that the server exposes to it.
    pub headers: Vec<(String, String)>,
    /// The content.
    #[serde(skip)]
    pub body: Vec<u8>,
}

/// Why a request gave nothing to use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum HttpError {
    /// No whole answer came.
    #[error("the request to {url} failed: {reason}")]
    Failed { url: String, reason: String },
    /// The status was not one of success.
    #[error("{url} answered with status {status}")]
    Status { url: String, status: u16 },
    /// The content was not of the kind asked for.
    #[error("cannot read the answer from {url}: {reason}")]
    Unreadable { url: String, reason: String },
}

impl HttpResponse {
    /// The content, if the server answered with success.
    pub fn bytes(&self) -> Result<&[u8], HttpError> {
        let url = || self.url.clone();
        match &self.answer {
            Ok(Answer { status: 200..300, body, .. }) => Ok(body),
            Ok(Answer { status, .. }) => Err(HttpError::Status { url: url(), status: *status }),
            Err(reason) => Err(HttpError::Failed { url: url(), reason: reason.clone() }),
        }
    }

    /// The content as UTF-8, if the server answered with success.
    pub fn text(&self) -> Result<&str, HttpError> {
        let text = str::from_utf8(self.bytes()?).map_err(|error| self.unreadable(&error))?;
        Ok(text.trim_start_matches('\u{feff}'))
    }

    /// The content as JSON, if the server answered with success.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, HttpError> {
        serde_json::from_str(self.text()?).map_err(|error| self.unreadable(&error))
    }

    /// Supplies the content, which serde leaves out. For hosts.
    pub fn set_bytes(&mut self, bytes: Vec<u8>) {
        if let Ok(answer) = &mut self.answer {
            answer.body = bytes;
        }
    }

    fn unreadable(&self, error: &dyn std::error::Error) -> HttpError {
        HttpError::Unreadable { url: self.url.clone(), reason: error.to_string() }
    }
}
