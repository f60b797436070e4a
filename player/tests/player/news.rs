//! Whatever ends a rest reaches the same fixed steps as it does in a game that never rests.

use becalm::ecs::Condition;
use becalm::host::{HostCommand, HostEvent};
use becalm::pacer::Next;
use becalm::prelude::*;
use becalm::runtime::Runtime;
use becalm::{audio, save};

use crate::scene::{cube, live};

/// The step that ends as the news comes, which is between two ticks.
const ARRIVAL: u32 = 305;

/// The number of each step in which the news was known.
#[derive(Default)]
struct Knowing(Vec<u32>);

/// A game that has started all that it may hear of. Its jobs end when the test runs them.
fn expectant(rest: Rest) -> App {
    let mut app = cube();
    app.world_mut().jobs().set_threads(0, drop);
    let motto = app.world_mut().resource_mut::<Assets>().load_bytes::<String>("motto.txt", "rest");
    app.insert_resource(rest).insert_resource(motto).insert_resource(false).init_resource::<Knowing>();
    app.add_startup_system(|jobs: Jobs, mut http: ResMut<Http>, mut screen: ResMut<LoadingScreen>| {
        screen.shown = false;
        jobs.spawn(|| 7_u8);
        http.send(Request::get("https://example.com/"));
    });
    let menu = |mut hud: ResMut<Hud>, mut is_on: ResMut<bool>| {
        hud.panel("Menu").show(|ui| *is_on |= ui.button("Go").clicked());
    };
    app.add_system(menu.in_phase(Phase::Input));
    app
}

fn note(time: Res<Time>, mut knowing: ResMut<Knowing>) {
    knowing.0.push((time.elapsed() * 60.0).round() as u32);
}

/// With the pacer off and on: after `tell`, the first step for which `knows` holds is the one at the news.
#[track_caller]
fn check<M: 'static>(tell: fn(&mut Runtime), knows: impl Condition<M>) {
    let arrival = f64::from(ARRIVAL) / 60.0;
    for rest in [Rest::Never, Rest::Ticks, Rest::Deadlines] {
        let mut app = expectant(rest);
        app.add_fixed_system(note.run_if(knows.clone()));
        let (mut game, mut now) = (live(app, Options::default()), 0.0);
        while now < arrival - 1e-6 {
            now = match game.step(now).unwrap() {
                Next::Frame => now + 1.0 / 60.0,
                Next::At(time) => time,
                Next::Sleep => f64::INFINITY,
            };
        }
        assert_eq!(now > arrival + 1e-6, rest != Rest::Never, "{rest:?} is next due at {now}");
        tell(&mut game);
        game.step(arrival).unwrap();
        assert_eq!(game.world().resource::<Knowing>().0, [ARRIVAL], "{rest:?}");
    }
}

fn hears<E: Send + Sync + 'static>(mut events: EventReader<E>) -> bool {
    events.read().count() > 0
}

fn finish_jobs(game: &mut Runtime) {
    while game.world().jobs().run_stranded() {}
}

#[test]
fn a_finished_job_or_an_event_from_another_thread() {
    check(finish_jobs, hears::<u8>);
    check(|game| game.world().jobs().sender().send(7_u8), hears::<u8>);
}

#[test]
fn a_finished_load() {
    check(finish_jobs, |assets: Res<Assets>, motto: Res<Handle<String>>| assets.get(&motto).is_some());
}

#[test]
fn an_answer_from_the_network() {
    let answer = |game: &mut Runtime| {
        let asked = |command| if let HostCommand::Http(command) = command { Some(command.id) } else { None };
        let request = game.commands().find_map(asked).unwrap();
        game.handle(HostEvent::Http(HttpResponse {
            request,
            url: String::new(),
            answer: Err("offline".into()),
        }));
    };
    check(answer, hears::<HttpResponse>);
}

#[test]
fn a_save_from_another_tab() {
    check(
        |game| game.handle(HostEvent::Save(save::Reply::Changed("best".into(), Some("1".into())))),
        |saves: Res<Saves>| saves.names().count() > 0,
    );
}

#[test]
fn a_message_or_a_paste() {
    check(|game| game.handle(HostEvent::Message(Message::new("go", &1).unwrap())), hears::<Message>);
    check(|game| game.handle(HostEvent::Pasted("go".into())), hears::<Pasted>);
}

#[test]
fn a_key_or_a_click_in_the_hud() {
    check(
        |game| game.handle(HostEvent::Input(InputEvent::KeyDown(Key::W))),
        |input: Res<Input>| input.held(Key::W),
    );
    check(
        |game| game.handle(HostEvent::Hud(game.world().resource::<Hud>().press("Go").unwrap())),
        |is_on: Res<bool>| *is_on,
    );
}

#[test]
fn a_change_in_the_window_or_the_speaker() {
    check(
        |game| game.handle(HostEvent::Resized { size: [32.0; 2], pixel_ratio: 1.0 }),
        |canvas: Res<Canvas>| canvas.size.x == 32.0,
    );
    check(|game| game.handle(HostEvent::Fullscreen(true)), |platform: Res<Platform>| platform.fullscreen);
    check(|game| game.handle(HostEvent::Hidden), hears::<Lifecycle>);
    check(
        |game| game.handle(HostEvent::Audio(audio::Reply::Status(AudioStatus::Blocked))),
        |audio: Res<Audio>| *audio.status() == AudioStatus::Blocked,
    );
}

#[test]
fn the_steps_of_a_hitch_see_neither_the_tap_before_it_nor_the_one_after() {
    let is_tapped = |input: Res<Input>, mut events: EventReader<InputEvent>| {
        events.read().count() > 0 || input.axis(Key::A, Key::D) != 0.0
    };
    let mut app = expectant(Rest::Never);
    app.add_fixed_system(note.run_if(is_tapped));
    let mut game = live(app, Options::default());
    game.step(0.0).unwrap();
    for step in [1, 30] {
        game.handle(HostEvent::Input(InputEvent::KeyDown(Key::D)));
        game.handle(HostEvent::Input(InputEvent::KeyUp(Key::D)));
        game.step(f64::from(step) / 60.0).unwrap();
    }
    assert_eq!(game.world().resource::<Knowing>().0, [1, 30]);
}
