//! HTTP requests, on threads that live only while there are some.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use ureq::tls::TlsConfig;

use crate::http::{Answer, Command, Reply, Request};

/// The most requests under way at once. The rest wait their turn.
const MAX_THREADS: usize = 16;

type Job = (Command, Box<dyn FnOnce(Reply) + Send>);

struct Queue {
    waiting: VecDeque<Job>,
    threads: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { waiting: VecDeque::new(), threads: 0 });

static AGENT: LazyLock<ureq::Agent> = LazyLock::new(|| {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds quickly everywhere")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build();
    let config = ureq::Agent::config_builder().http_status_as_error(false).allow_non_standard_methods(true);
    config.tls_config(tls).build().into()
});

/// Starts a request, and calls `done` once from another thread.
pub fn fetch(command: Command, done: impl FnOnce(Reply) + Send + 'static) {
    let mut queue = QUEUE.lock().expect("nothing panics with the queue locked");
    queue.waiting.push_back((command, Box::new(done)));
    if queue.threads < MAX_THREADS {
        queue.threads += 1;
        std::thread::spawn(|| {
            while let Some((command, done)) = next_job() {
                let answer = ask(&command.request, command.max_bytes).map_err(|error| format!("{error:#}"));
                done(Reply { request: command.id, url: command.request.url, answer });
            }
        });
    }
}

fn next_job() -> Option<Job> {
    let mut queue = QUEUE.lock().expect("nothing panics with the queue locked");
    let job = queue.waiting.pop_front();
    queue.threads -= usize::from(job.is_none());
    job
}

fn ask(request: &Request, max_bytes: u32) -> Result<Answer> {
    ensure!(request.url.contains("://"), "outside a page, a URL must start with http:// or https://");
    let mut head = ureq::http::Request::builder().method(request.method.as_str()).uri(&request.url);
    for (name, value) in &request.headers {
        head = head.header(name, value);
    }
    let mut response = match &request.body {
        Some(body) => run(head.body(body.as_slice())?, request.seconds),
        None if matches!(request.method.as_str(), "POST" | "PUT" | "PATCH") => {
            run(head.body("")?, request.seconds)
        }
        None => run(head.body(())?, request.seconds),
    }?;
    let mut body = Vec::new();
    // Counted after decompression, as a page counts it.
    response.body_mut().as_reader().take(u64::from(max_bytes) + 1).read_to_end(&mut body)?;
    ensure!(body.len() <= max_bytes as usize, "the answer is over the limit of {max_bytes} bytes");
    let headers = response.headers().iter();
    let headers =
        headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
    Ok(Answer { status: response.status().as_u16(), headers: headers.collect(), body })
}

fn run(
    request: ureq::http::Request<impl ureq::AsSendBody>,
    seconds: f32,
) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
    AGENT.run(AGENT.configure_request(request).timeout_global(Some(Duration::from_secs_f32(seconds))).build())
}
