use becalm_ecs::prelude::*;
use proptest::prelude::*;

use crate::game::*;

fn read<const READER: u8>(mut events: EventReader<A>, mut log: ResMut<Log<(u8, u32)>>) {
    log.0.extend(events.read().map(|event| (READER, event.0)));
}

fn send_next(mut sent: ResMut<u32>, mut events: EventWriter<A>) {
    events.send(A(*sent));
    *sent += 1;
}

fn app() -> Blueprint {
    let mut app = Blueprint::new();
    app.init_resource::<Log<(u8, u32)>>().insert_resource(0u32);
    app
}

proptest! {
    #![proptest_config(crate::determinism::seeded(32))]

    #[test]
    fn each_reader_sees_each_event_once_however_steps_fall(
        frames in prop::collection::vec(prop_oneof![3 => Just(0.1), 1 => Just(1.0), 1 => Just(5.0)], 40),
    ) {
        let mut app = app();
        app.add_fixed_system((read::<0>, send_next, read::<1>)).add_system((read::<2>, send_next, read::<3>));
        let mut game = Game::new(app.add_system(send_next.in_phase(Phase::Input)));
        frames.into_iter().for_each(|steps| _ = game.step(steps * STEP));
        let sent = *game.world.resource::<u32>();
        let log = game.frame().take::<(u8, u32)>();
        for reader in 0..4 {
            let seen: Vec<_> = log.iter().filter(|entry| entry.0 == reader).map(|entry| entry.1).collect();
            prop_assert!(seen.len() >= sent as usize && seen.iter().copied().eq(0..seen.len() as u32));
        }
    }
}

#[test]
fn an_event_lasts_until_the_end_of_the_next_frame() {
    let is_late = |time: Res<Time>| time.frame() >= 5;
    let mut game = Game::new(app().add_system((read::<0>.run_if(is_late), send_next)));
    assert_eq!(game.frame().frame().frame().frame().frame().take::<(u8, u32)>(), [(0, 3)]);
    assert_eq!(game.world.events::<A>(), [A(4)]);
}

#[test]
fn events_that_nobody_reads_are_dropped() {
    let event = std::sync::Arc::new(());
    let mut game = Game::new(&mut app());
    game.world.send(event.clone());
    game.frame().frame();
    assert_eq!(std::sync::Arc::strong_count(&event), 1);
}

#[test]
fn an_event_for_an_earlier_reader_asks_for_one_more_frame() {
    let is_first = |time: Res<Time>| time.frame() == 1;
    let mut game = Game::new(app().add_system((read::<0>, send_next.run_if(is_first))));
    assert_eq!([(); 2].map(|()| game.frame().wake().deadline_in), [Some(0.0), None]);
    let mut game = Game::new(app().add_system((send_next, read::<0>)));
    assert_eq!(game.frame().wake().deadline_in, None);
}

#[test]
fn so_does_one_for_a_reader_that_only_asks_whether_there_are_any() {
    let peek = |events: EventReader<A>, mut log: ResMut<Log<bool>>| log.0.push(events.is_empty());
    let send = send_next.run_if(|time: Res<Time>| time.frame() == 1);
    let mut game = Game::new(app().init_resource::<Log<bool>>().add_system((peek, send)));
    assert_eq!([(); 2].map(|()| game.frame().wake().deadline_in), [Some(0.0), None]);
    assert_eq!(game.take::<bool>(), [true, false]);
}
