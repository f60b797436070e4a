//! What a test can have the game do. Each order is a message, and so is its answer.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::ThreadId;

use becalm::prelude::*;
use becalm::profiling::now_ns;
use serde_json::json;

use crate::scenes::Floor;

pub fn plugin(app: &mut App) {
    app.init_resource::<Toil>()
        .add_startup_system(|mut toil: ResMut<Toil>| toil.frame_thread = Some(std::thread::current().id()))
        .add_system((obey, echo_input, echo_refusals, follow_file, finish_jobs, toil_left, toil_right));
}

/// Work that is long enough for the executor to share out.
#[derive(Default)]
struct Toil {
    nanoseconds: i64,
    frame_thread: Option<ThreadId>,
    threads: Mutex<HashSet<ThreadId>>,
    /// What a pool worker does when it next toils: `panic` or `trap`.
    fault: Option<String>,
}

impl Toil {
    fn work(&self) {
        if self.nanoseconds == 0 {
            return;
        }
        scope!("game's own scope");
        let thread = std::thread::current().id();
        self.threads.lock().unwrap().insert(thread);
        match self.fault.as_deref().filter(|_| self.frame_thread != Some(thread)) {
            Some("panic") => panic!("the <b>mast</b> broke"),
            Some(_) => std::process::abort(),
            None => {}
        }
        let end = now_ns() + self.nanoseconds;
        while now_ns() < end {}
    }
}

fn toil_left(toil: Res<Toil>, time: Res<Time>) {
    if toil.nanoseconds > 0 {
        time.keep_awake();
    }
    toil.work();
}

fn toil_right(toil: Res<Toil>) {
    toil.work();
}

/// While it is set, jobs do not end.
static HOLD_JOBS: AtomicBool = AtomicBool::new(false);

struct JobEnded;

fn obey(
    mut messages: EventReader<Message>,
    mut outbox: ResMut<Outbox>,
    mut toil: ResMut<Toil>,
    mut floors: Query<&mut ModelRenderer, With<Floor>>,
    mut count: Local<u32>,
    (options, platform, jobs): (Res<Options>, Res<Platform>, Jobs),
) -> Result<()> {
    for message in messages.read() {
        let answer = match message.name.as_str() {
            "count" => {
                *count += 1;
                json!(*count)
            }
            "echo" => message.data()?,
            "address" => json!(platform.address),
            "fullscreen" => {
                outbox.set_fullscreen(message.data()?);
                json!(null)
            }
            "is fullscreen" => json!(platform.fullscreen),
            "options" => json!({ "params": options.params, "always_draw": options.always_draw }),
            "paint" => {
                floors.single_mut()?.tint = Color::hex(message.data()?);
                json!(null)
            }
            "toil" => {
                toil.nanoseconds = message.data::<i64>()? * 1000;
                json!(null)
            }
            "capture" => json!(becalm::profiling::last_frames().len()),
            "threads" => json!(toil.threads.lock().unwrap().len()),
            "fault on pool" => json!(toil.fault.replace(message.data()?)),
            "panic" => panic!("the <b>keel</b> broke"),
            "fail" => bail!("the rudder broke"),
            "print" => {
                println!("land ahoy");
                json!(null)
            }
            "hold jobs" => json!(HOLD_JOBS.swap(message.data()?, Relaxed)),
            "job" => {
                jobs.spawn(|| {
                    while HOLD_JOBS.load(Relaxed) {
                        std::hint::spin_loop()
                    }
                    JobEnded
                });
                json!(null)
            }
            "exit" => {
                outbox.exit();
                json!(null)
            }
            _ => continue,
        };
        outbox.message(&message.name, &answer)?;
    }
    Ok(())
}

fn finish_jobs(mut ended: EventReader<JobEnded>, mut outbox: ResMut<Outbox>) -> Result<()> {
    ended.read().try_for_each(|_| outbox.message("job ended", &()))
}

fn echo_refusals(mut refusals: EventReader<Refused>, mut outbox: ResMut<Outbox>) -> Result<()> {
    refusals.read().try_for_each(|refused| outbox.message("refused", &[&refused.command, &refused.reason]))
}

/// Sends each frame's input, as text.
fn echo_input(mut events: EventReader<InputEvent>, mut outbox: ResMut<Outbox>) -> Result<()> {
    let events = events.read().map(|event| match event {
        InputEvent::Pointer(it) => {
            format!("{:?} {:?} {} {}", it.kind, it.action, it.position.x, it.position.y)
        }
        other => format!("{other:?}"),
    });
    let events: Vec<_> = events.collect();
    if events.is_empty() { Ok(()) } else { outbox.message("input", &events) }
}

/// Loads the text file that `load` names, and sends each text or error that it comes to hold.
fn follow_file(
    mut messages: EventReader<Message>,
    mut assets: ResMut<Assets>,
    mut outbox: ResMut<Outbox>,
    mut file: Local<Option<Handle<String>>>,
    mut sent: Local<BTreeSet<String>>,
) -> Result<()> {
    for message in messages.read().filter(|message| message.name == "load") {
        *file = Some(assets.load(&message.data::<String>()?));
    }
    let Some(file) = &*file else { return Ok(()) };
    let text = match (assets.get(file), assets.state(file)) {
        (Some(text), _) => text.as_str(),
        (None, LoadState::Failed(why)) => why,
        _ => return Ok(()),
    };
    if sent.insert(text.to_owned()) { outbox.message("load", &text) } else { Ok(()) }
}
