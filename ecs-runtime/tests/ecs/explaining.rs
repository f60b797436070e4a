use std::time::Duration;

use becalm_ecs::prelude::*;

use crate::game::*;

fn steer(_: Query<&mut A>) {}
fn push(_: Query<(&A, &mut B)>) {}
fn follow(_: Query<&B>) {}
fn music(_: Res<Time>) {}
fn save(_: &mut World) {}
fn draw() {}

fn game() -> Game {
    let mut app = Blueprint::new();
    app.add_system((steer, push, follow, music, save, music.named("say \"hi\"").run_if(|| false)));
    Game::new(app.add_system(draw.in_phase(Phase::Picture)))
}

#[test]
fn it_says_why_one_system_waits_for_another() -> Result<()> {
    let schedule = game().schedule;
    assert_eq!(
        schedule.why("steer", "follow")?,
        "`follow` waits for `steer`: `follow` reads `B`, which `push` writes; `push` reads `A`, which `steer` writes"
    );
    assert_eq!(schedule.why("follow", "steer")?, schedule.why("steer", "follow")?);
    assert_mentions(schedule.why("music", "push")?, &["may overlap"]);
    assert_mentions(schedule.why("say \"hi\"", "push")?, &["`save` takes the whole world"]);
    assert_mentions(schedule.why("draw", "push")?, &["the picture phase comes after the gameplay phase"]);
    assert_mentions(schedule.why("draw", "nobody").unwrap_err(), &["`nobody`"]);
    Ok(())
}

#[test]
fn graphviz_shows_waits_costs_and_skips() {
    let mut game = game();
    assert!(!game.schedule.graphviz().contains("µs") && game.schedule.costs().all(|cost| cost.ms.is_none()));
    let dot = game.frame().schedule.graphviz();
    assert_mentions(
        &dot,
        &["s3_0 -> s3_1 [label=\"A\"", "s3_3 -> s3_4", "say \\\"hi\\\"", "µs, skipped", "crimson"],
    );
    assert!(!dot.contains("s3_0 -> s3_3"));
}

#[test]
fn the_critical_path_follows_the_slow_chain() {
    let slow = |_: Query<&mut A>| std::thread::sleep(Duration::from_millis(2));
    let mut game = Game::new(Blueprint::new().add_system((slow.named("slow"), music, push, save, save)));
    game.schedule.time_every_frame(true);
    // A lost time slice can make any system the slowest for one frame.
    wait_until(|| game.frame().schedule.critical_path() == ["slow", "push", "save", "save#2"]);
    assert!(game.schedule.costs().any(|cost| cost.name == "slow" && cost.ms >= Some(2.0)));
}
