//! Sound outside a page: a thread that decodes, and holds the device open only while there is something to hear.

mod clip;
mod device;
mod mixer;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use crate::audio::{AudioStatus, Command, Reply, SoundId};
use clip::Clip;
use mixer::Mixer;

/// How long the device stays open in silence.
const LINGER: Duration = Duration::from_secs(5);
/// How long a device that would not open is left alone.
const RETRY: Duration = Duration::from_secs(2);

/// The window's audio. Its thread starts with the first command, and ends when this is dropped.
pub struct Speaker {
    signals: Sender<Signal>,
    start: Option<Box<dyn FnOnce() + Send>>,
}

enum Signal {
    Command(Command),
    /// The last voice has ended.
    Silent,
    /// The device has failed or been unplugged.
    Lost,
    Quit,
}

/// What a device plays from.
#[derive(Clone)]
struct Feed {
    mixer: Arc<Mutex<Mixer>>,
    signals: Sender<Signal>,
}

type Open = Box<dyn Fn(Feed) -> anyhow::Result<Box<dyn Any>> + Send>;

impl Speaker {
    /// `report` is called from the speaker's thread.
    pub fn new(report: impl Fn(Reply) + Send + 'static) -> Self {
        Self::on_device(Box::new(device::open), LINGER, Box::new(report))
    }

    fn on_device(open: Open, linger: Duration, report: Box<dyn Fn(Reply) + Send>) -> Self {
        let (signals, inbox) = crossbeam_channel::unbounded();
        let feed = Feed { mixer: Arc::default(), signals: signals.clone() };
        let start = move || {
            let (clips, status) = Default::default();
            Worker { open, linger, report, feed, clips, status, stream: None, deadline: None }.run(&inbox);
        };
        Self { signals, start: Some(Box::new(start)) }
    }

    /// Queues a command. Never blocks.
    pub fn apply(&mut self, command: Command) {
        self.start.take().map(std::thread::spawn);
        // If a decoder has panicked, that has been printed, and the game plays on.
        let _ = self.signals.send(Signal::Command(command));
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Quit);
    }
}

impl Feed {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fill(&self, frames: &mut [[f32; 2]], rate: u32) {
        let mut mixer = self.mixer();
        let was_playing = !mixer.is_silent();
        mixer.mix(frames, rate);
        if was_playing && mixer.is_silent() {
            let _ = self.signals.send(Signal::Silent);
        }
    }

    fn lost(&self) {
        let _ = self.signals.send(Signal::Lost);
    }
}

struct Worker {
    open: Open,
    linger: Duration,
    report: Box<dyn Fn(Reply) + Send>,
    feed: Feed,
    clips: HashMap<SoundId, Clip>,
    status: AudioStatus,
    stream: Option<Box<dyn Any>>,
    /// With a stream, when to close it if it is still silent. Without, when it may be tried again.
    deadline: Option<Instant>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Signal>) {
        loop {
            let signal = match self.deadline {
                Some(deadline) => inbox.recv_deadline(deadline),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            // A device that would not open is tried again only for a new sound.
            let worth_trying =
                self.status == AudioStatus::Ready || matches!(signal, Ok(Signal::Command(Command::Play(_))));
            match signal {
                Ok(Signal::Command(command)) => self.carry_out(command),
                Ok(Signal::Silent) => self.deadline = Some(Instant::now() + self.linger),
                Ok(Signal::Lost) => (self.stream, self.deadline) = (None, Some(Instant::now() + RETRY)),
                Ok(Signal::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    self.deadline = None;
                    if self.feed.mixer().is_silent() {
                        self.stream = None;
                    }
                }
            }
            if worth_trying
                && self.stream.is_none()
                && self.deadline.is_none()
                && !self.feed.mixer().is_silent()
            {
                self.start();
            }
            if self.stream.is_none() {
                self.feed.mixer().keep_only_loops();
            }
        }
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Load(id, sound) => match Clip::new(sound) {
                Ok(clip) => drop(self.clips.insert(id, clip)),
                Err(reply) => (self.report)(reply),
            },
            Command::Release(id) => drop(self.clips.remove(&id)),
            Command::Play(play) => {
                if let Some(clip) = self.clips.get(&play.sound) {
                    self.feed.mixer().play(play, clip.clone());
                }
            }
            Command::Volume(voice, volume) => self.feed.mixer().set_volume(voice, volume),
            Command::Stop(voice) => self.feed.mixer().stop(Some(voice)),
            Command::StopAll => self.feed.mixer().stop(None),
            Command::Master(volume) => self.feed.mixer().master = volume,
        }
    }

    fn start(&mut self) {
        let status = match (self.open)(self.feed.clone()) {
            Ok(stream) => {
                self.stream = Some(stream);
                AudioStatus::Ready
            }
            Err(error) => {
                self.deadline = Some(Instant::now() + RETRY);
                AudioStatus::NoDevice(format!("{error:#}"))
            }
        };
        if std::mem::replace(&mut self.status, status.clone()) != status {
            (self.report)(Reply::Status(status));
        }
    }
}
