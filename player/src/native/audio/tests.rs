//! The speaker, on a device that the test clocks by hand.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::audio::{Play, Sound, Voice};

const RATE: u32 = 8000;
const PATIENCE: Duration = Duration::from_secs(30);

enum Seen {
    Opened(Feed),
    Closed,
    Reply(Reply),
}

struct Stream(Sender<Seen>);

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.0.send(Seen::Closed);
    }
}

struct Rig {
    speaker: Speaker,
    seen: Receiver<Seen>,
    plugged_in: Arc<AtomicBool>,
}

impl Rig {
    fn new() -> Self {
        let (tell, seen) = crossbeam_channel::unbounded();
        let (plugged_in, replies) = (Arc::new(AtomicBool::new(true)), tell.clone());
        let present = plugged_in.clone();
        let open: Open = Box::new(move |feed| {
            anyhow::ensure!(present.load(Ordering::SeqCst), "unplugged");
            tell.send(Seen::Opened(feed)).unwrap();
            Ok(Box::new(Stream(tell.clone())))
        });
        let report = Box::new(move |reply| replies.send(Seen::Reply(reply)).unwrap());
        let mut speaker = Speaker::on_device(open, Duration::from_millis(20), report);
        speaker.apply(Command::Load(1, Sound::from_samples(RATE, 1, &[0.5, 0.25]).unwrap()));
        Self { speaker, seen, plugged_in }
    }

    fn next(&self) -> Seen {
        self.seen.recv_timeout(PATIENCE).unwrap()
    }

    fn opened(&self) -> Feed {
        let Seen::Opened(feed) = self.next() else { panic!("the device was not opened") };
        feed
    }

    /// Waits until the thread has carried out every command so far, having done nothing else to be seen.
    fn settle(&mut self) {
        self.speaker.apply(Command::Load(9, Sound::File { path: "bad.wav".into(), bytes: [1, 2].into() }));
        assert!(matches!(self.next(), Seen::Reply(Reply::Undecodable { path, .. }) if path == "bad.wav"));
    }
}

fn play(voice: u32, volume: f32, speed: f32, looped: bool) -> Command {
    Command::Play(Play { voice: Voice(voice), sound: 1, volume, speed, looped })
}

fn left<const N: usize>(feed: &Feed) -> [f32; N] {
    let mut frames = [[0.0; 2]; N];
    feed.fill(&mut frames, RATE);
    frames.map(|[left, _]| left)
}

#[test]
fn device_opens_for_the_first_sound_closes_in_silence_and_opens_again() {
    let mut rig = Rig::new();
    rig.settle();
    for voice in 0..2 {
        rig.speaker.apply(play(voice, 0.5, 1.0, false));
        assert_eq!(left(&rig.opened()), [0.25, 0.125, 0.0]);
        assert!(matches!(rig.next(), Seen::Closed));
    }
}

#[test]
fn loops_mix_and_fade_out_when_stopped() {
    let mut rig = Rig::new();
    rig.speaker.apply(play(1, 1.0, 1.0, true));
    let feed = rig.opened();
    rig.speaker.apply(play(2, 1.0, 0.5, true));
    rig.settle();
    assert_eq!(left(&feed), [1.0, 0.625, 0.75, 0.625, 1.0]);
    rig.speaker.apply(Command::StopAll);
    rig.settle();
    let fade: [f32; 100] = left(&feed);
    assert!(fade[0] > 0.5 && fade[99] == 0.0);
    assert!(matches!(rig.next(), Seen::Closed));
}

#[test]
fn without_a_device_one_shots_are_dropped_and_loops_wait() {
    let mut rig = Rig::new();
    rig.plugged_in.store(false, Ordering::SeqCst);
    rig.speaker.apply(play(1, 1.0, 1.0, false));
    rig.speaker.apply(play(2, 0.5, 1.0, true));
    let status = AudioStatus::NoDevice("unplugged".into());
    assert!(matches!(rig.next(), Seen::Reply(reply) if reply == Reply::Status(status)));

    rig.plugged_in.store(true, Ordering::SeqCst);
    let feed = loop {
        rig.speaker.apply(play(3, 0.0, 1.0, false));
        if let Ok(Seen::Opened(feed)) = rig.seen.recv_timeout(Duration::from_millis(200)) {
            break feed;
        }
    };
    assert_eq!(left(&feed), [0.25, 0.125, 0.25]);
}

#[test]
fn wav_file_decodes_to_its_samples() {
    let mut wav =
        b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x40\x1f\0\0\0\x7d\0\0\x04\0\x10\0data\x08\0\0\0"
            .to_vec();
    wav.extend([16_384_i16, -16_384, 8192, 0].map(i16::to_le_bytes).as_flattened());
    let clip = Clip::new(Sound::File { path: "ping.wav".into(), bytes: wav.into() }).unwrap();
    assert_eq!((clip.rate, clip.frames(), clip.frame(0), clip.frame(1)), (RATE, 2, [0.5, -0.5], [0.25, 0.0]));
}

#[test]
fn mp3_file_decodes_behind_a_tag_of_two_megabytes() {
    let mut silence = vec![0; 417];
    // MPEG-1 layer III, 128 kbit/s, 44,100 Hz, stereo.
    silence[..3].copy_from_slice(&[0xff, 0xfb, 0x90]);
    let mp3 = [&b"ID3\x03\0\0\x01\0\0\0"[..], &vec![0; 1 << 21], &silence.repeat(5)].concat();
    let clip = Clip::new(Sound::File { path: "hush.mp3".into(), bytes: mp3.into() }).unwrap();
    assert_eq!((clip.rate, clip.channels, clip.frames()), (44_100, 2, 5 * 1152));
}
