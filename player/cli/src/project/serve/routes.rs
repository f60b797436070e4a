//! What the server answers. The layout is that of `becalm build`, without the hashes.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::header::{CONTENT_TYPE, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use becalm_profiling::ViewerServer;
use serde::Deserialize;
use tower_http::services::ServeFile;

use super::live::Live;
use crate::project::folder::public_file;
use crate::project::game::Game;
use crate::project::page::{self, ISOLATION, Manifest};
use crate::project::variant::Variant;

const MODULES: &str = "static/page";
/// Above all the frames that a page keeps.
const MOST_PROFILE_BYTES: usize = 32 << 20;

pub struct Server {
    pub game: Arc<Game>,
    pub live: Live,
    /// Where profiled frames go, with `--profile`.
    pub viewer: Option<ViewerServer>,
    /// Host names to answer to, beside loopback's own.
    pub hosts: Vec<String>,
}

type Shared = State<Arc<Server>>;

pub fn all(server: Server) -> Router {
    let server = Arc::new(server);
    Router::new()
        .route("/live", get(news))
        .route("/profile", post(relay).layer(DefaultBodyLimit::max(MOST_PROFILE_BYTES)))
        .route("/static/assets/{*name}", get(asset))
        .route("/static/built/{*name}", get(built))
        .fallback(get(page_file))
        .layer(middleware::from_fn_with_state(server.clone(), guard))
        .with_state(server)
}

/// Refuses a name that another site has pointed at this machine, and isolates every answer.
async fn guard(State(server): Shared, request: Request, next: Next) -> Response {
    let host = request.headers().get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.as_ref().map_or("", Authority::host);
    let mut known = ["127.0.0.1", "localhost"].into_iter().chain(server.hosts.iter().map(String::as_str));
    if !known.any(|known| known.eq_ignore_ascii_case(host)) {
        let fix = format!("to answer to this name, run `becalm serve --allow-host {host}`");
        return (StatusCode::FORBIDDEN, fix).into_response();
    }
    let mut response = next.run(request).await;
    let own = [("cross-origin-resource-policy", "same-origin"), ("cache-control", "no-store")];
    for (name, value) in ISOLATION.into_iter().chain(own) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[derive(Deserialize)]
struct Wanted {
    variant: Variant,
    seen: Option<u64>,
}

/// Asking starts a build, which no other site may do.
async fn news(State(server): Shared, headers: HeaderMap, Query(wanted): Query<Wanted>) -> Response {
    if headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin") {
        return (StatusCode::FORBIDDEN, "only this server's own page may ask for a build").into_response();
    }
    let news = server.live.news(wanted.variant, wanted.seen).await;
    ([(CONTENT_TYPE, "application/json")], serde_json::json!(news).to_string()).into_response()
}

/// Any site may post to loopback, but a browser says which one did.
async fn relay(State(server): Shared, headers: HeaderMap, frames: Bytes) -> Response {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let origin = header(ORIGIN).and_then(|origin| Some(origin.split_once("://")?.1));
    if origin.is_none() || origin != header(HOST) {
        return (StatusCode::FORBIDDEN, "frames are taken only from this server's own page").into_response();
    }
    let Some(viewer) = &server.viewer else {
        return (StatusCode::NOT_FOUND, "run `becalm serve --profile` to relay frames").into_response();
    };
    viewer.relay(&frames).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string())).into_response()
}

async fn asset(State(server): Shared, Path(name): Path<String>, request: Request) -> Response {
    file(&server.game.assets, &name, request).await
}

async fn built(State(server): Shared, Path(name): Path<String>, request: Request) -> Response {
    file(&server.game.built_dir(), &name, request).await
}

async fn file(root: &FilePath, name: &str, request: Request) -> Response {
    let sent = async { anyhow::Ok(ServeFile::new(public_file(root, name)?).try_call(request).await?) };
    sent.await.map_err(|error| (StatusCode::NOT_FOUND, error.to_string())).into_response()
}

/// Read afresh each time, so that an edit to the engine's page shows on reload.
async fn page_file(State(server): Shared, request: Request) -> Response {
    let name = request.uri().path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let manifest = Manifest::Served { profile: server.viewer.is_some() };
    let content = page::modules(&server.game, &manifest).and_then(|mut modules| {
        Ok(match name.strip_prefix(MODULES).and_then(|name| name.strip_prefix('/')) {
            Some(name) => modules.remove(name),
            None => page::root_files(&server.game, MODULES, &modules)?.remove(name),
        })
    });
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => "text/plain; charset=utf-8",
    };
    match content {
        Ok(Some(content)) => ([(CONTENT_TYPE, kind)], content).into_response(),
        Ok(None) => (StatusCode::NOT_FOUND, format!("there is no file `{name}`")).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")).into_response(),
    }
}
