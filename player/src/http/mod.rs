//! HTTP requests, whose answers arrive as events and wake a resting game.
//!
//! ```
//! use becalm::prelude::*;
//!
//! struct Scores(Result<Vec<u32>, HttpError>);
//!
//! fn ask(mut http: ResMut<Http>) {
//!     http.send(Request::get("https://example.com/scores"));
//! }
//!
//! fn listen(mut responses: EventReader<HttpResponse>, mut scores: ResMut<Scores>) {
//!     for response in responses.read() {
//!         scores.0 = response.json();
//!     }
//! }
//! ```

mod request;
mod response;

use becalm_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub use request::Request;
pub use response::{Answer, HttpError, HttpResponse};

/// What gameplay names every day.
pub mod prelude {
    pub use super::{Http, HttpError, HttpResponse, Request, RequestId};
}

/// The most content that an answer may have.
pub const MAX_ANSWER_BYTES: u32 = 64 << 20;

/// Tells one request's [`HttpResponse`] from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RequestId(u32);

/// The resource that starts requests.
#[derive(Debug, Default)]
pub struct Http {
    queued: Vec<Command>,
    started: u32,
    ended: u32,
}

impl Http {
    /// Starts a request as this frame ends. Exactly one [`HttpResponse`] event follows.
    pub fn send(&mut self, request: Request) -> RequestId {
        self.started += 1;
        let id = RequestId(self.started);
        self.queued.push(Command { id, request, max_bytes: MAX_ANSWER_BYTES });
        id
    }

    /// How many requests from earlier frames have not ended.
    pub fn pending(&self) -> u32 {
        self.started.saturating_sub(self.ended + self.queued.len() as u32)
    }
}

/// From the game to the host: make this request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    /// For the reply.
    pub id: RequestId,
    pub(crate) request: Request,
    pub(crate) max_bytes: u32,
}

impl Command {
    /// The request's content, which serde leaves out.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.request.body.as_deref()
    }

    /// What is asked for.
    pub fn url(&self) -> &str {
        &self.request.url
    }

    /// Such as `GET`, in capitals.
    pub fn method(&self) -> &str {
        &self.request.method
    }
}

/// From the host to the game.
pub type Reply = HttpResponse;

/// Adds [`Http`]. Every `App` has it.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Http>();
}

/// Takes a host's reply, before a frame.
pub fn receive(world: &mut World, reply: Reply) {
    world.resource_mut::<Http>().ended += 1;
    world.send(reply);
}

/// Emits the frame's requests.
pub fn drain(world: &mut World, emit: impl FnMut(Command)) {
    world.resource_mut::<Http>().queued.drain(..).for_each(emit);
}
