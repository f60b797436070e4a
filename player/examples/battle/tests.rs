use std::cell::RefCell;
use std::rc::Rc;

use becalm::Harness;
use becalm::http::Answer;
use becalm::prelude::*;
use becalm::profiling::test_data::skip;

use crate::creatures::Kind;
use crate::defence::{Order, Tower, Weapon};
use crate::enemies::Enemy;
use crate::field::Field;
use crate::waves::Campaign;
use crate::{Ledger, Screen, game};

fn app(options: Options) -> App {
    let mut app = App::new("Battle");
    app.add_plugin(game).set_options(options);
    app
}

fn is_on(screen: Screen) -> impl Fn(&World) -> bool {
    move |world| *world.resource::<State<Screen>>().get() == screen
}

/// A game just after the player has pressed Play.
fn playing(options: Options) -> Result<Harness> {
    let mut game = Harness::without_gpu(&mut app(options))?;
    game.steps(4)?.click("Play")?.steps(2)?;
    Ok(game)
}

fn hurry(game: &mut Harness, scale: f64) -> &mut Harness {
    game.world_mut().resource_mut::<Time>().set_scale(scale);
    game
}

fn tap_pad(game: &mut Harness, pad: usize) -> Result<&mut Harness> {
    let screen = game.resource::<Viewpoint>().world_to_screen(game.resource::<Field>().pads[pad]);
    game.tap(screen.context("the pad is behind the camera")?).step()
}

fn marches(game: &Harness) -> Vec<f32> {
    game.world().iter::<&Enemy>().map(|enemy| enemy.travelled).collect()
}

fn lose(game: &mut Harness) -> Result<()> {
    *game.world_mut().resource_mut() = Ledger { gold: 0, lives: 1, score: 120 };
    hurry(game.click("Send wave")?, 60.0).run_until(2.0, is_on(Screen::Over))?;
    assert!(game.step()?.hud().shows("The keep has fallen"));
    Ok(())
}

#[test]
fn eighty_enemies_and_all_else_take_at_most_sixty_draws() -> Result<()> {
    let game = Harness::new(&mut app(Options::default()));
    let Some(mut game) = game.map_or_else(|error| skip(&format!("no GPU: {error:#}")), Some) else {
        return Ok(());
    };
    // The levels of detail are those of a full-sized picture.
    let quality = game.world_mut().resource_mut::<Quality>();
    *quality = Quality { cascade_size: 512, detail_error: 0.25, ..*quality };
    hurry(game.steps(4)?, 24.0);
    let mut full_frames = 0;
    for _ in 0..8 {
        let report = game.step()?.report();
        let passes = [report.draws.shadow, report.draws.main, report.draws.post, report.draws.overlay];
        assert!(passes.into_iter().flatten().sum::<u32>() <= 60, "{:?}", report.draws);
        assert!(report.draws.shadow > Some(0));
        let world = game.world();
        let has_all_kinds =
            Kind::ALL.iter().all(|&kind| world.iter::<&Enemy>().any(|enemy| enemy.kind == kind));
        let has_particles = world.iter::<&Particles>().any(|particles| particles.alive() > 0);
        assert_eq!(world.iter::<(&Enemy, &Bar)>().count(), 80);
        let has_towers = world.iter::<&Tower>().count() >= 5;
        full_frames += u32::from(has_all_kinds && has_particles && has_towers);
    }
    assert!(full_frames > 0);
    Ok(())
}

#[test]
fn a_fight_ends_the_same_with_the_pacer_on_or_off() -> Result<()> {
    let fight = |always_draw| -> Result<_> {
        let mut game = playing(Options { always_draw, ..Options::default() })?;
        game.world_mut().resource_mut::<Ledger>().lives = 3;
        tap_pad(&mut game, 0)?.click("Cannon")?.steps(2)?;
        hurry(game.click("Send wave")?.step()?, 6.0);
        let activity = game.run_until(60.0, is_on(Screen::Over))?;
        Ok(((game.resource::<Ledger>().clone(), game.resource::<Campaign>().wave), activity.ticks))
    };
    let ((paced, rests), (unpaced, _)) = (fight(false)?, fight(true)?);
    assert_eq!(paced, unpaced);
    assert!(paced.0.score > 0 && paced.1 > 1 && rests > 0, "{paced:?} with {rests} resting ticks");
    Ok(())
}

#[test]
fn a_tower_is_bought_improved_and_sold_from_its_pad() -> Result<()> {
    let mut game = playing(Options::default())?;
    let levels = |game: &Harness| game.world().iter::<&Tower>().map(|tower| tower.level).collect::<Vec<_>>();
    game.world_mut().resource_mut::<Ledger>().gold = 130;
    tap_pad(&mut game, 3)?.click("Cannon")?.steps(3)?.click("Upgrade")?.steps(3)?;
    assert_eq!((levels(&game), game.resource::<Ledger>().gold), (vec![2], 5));
    assert!(game.click("Upgrade").is_err(), "it costs too much");
    game.click("Sell")?.run_for(5.0)?;
    assert_eq!((levels(&game), game.resource::<Ledger>().gold), (vec![], 71));
    assert_eq!(game.world().iter::<&Pieces>().count(), 0, "the rubble is gone");
    assert_eq!(game.run_for(5.0)?.drawn, 0);
    Ok(())
}

#[test]
fn a_pause_stops_the_fight_and_the_drawing() -> Result<()> {
    let mut game = playing(Options::default())?;
    game.click("Send wave")?.run_for(1.5)?;
    game.press(Key::Escape).settle(2.0)?;
    let before = marches(&game);
    assert!(!before.is_empty() && game.hud().shows("Paused"));
    assert_eq!((game.run_for(20.0)?.drawn, marches(&game)), (0, before.clone()));

    assert!(game.click("Fullscreen")?.steps(3)?.resource::<Platform>().fullscreen);

    game.click("Resume")?.run_for(0.5)?;
    assert!((0.5..2.0).contains(&(marches(&game)[0] - before[0])), "it goes on from where it was");
    game.click("Pause")?.steps(2)?.click("Restart")?.steps(2)?;
    assert!(marches(&game).is_empty() && game.hud().shows("Wave 0 of 10") && !game.hud().shows("Paused"));
    Ok(())
}

#[test]
fn a_score_is_posted_and_can_be_posted_again_after_a_failure() -> Result<()> {
    let mut game = playing(Options::from_pairs([("scores".into(), "http://scores.test/battle".into())])?)?;
    let posted = Rc::new(RefCell::new(Vec::new()));
    let log = posted.clone();
    game.mock_http(move |request| {
        let body = String::from_utf8_lossy(request.bytes().unwrap_or_default());
        log.borrow_mut().push(format!("{} {} {body}", request.method(), request.url()));
        let status = if log.borrow().len() == 1 { 503 } else { 200 };
        Ok(Answer {
            status,
            headers: Vec::new(),
            body: format!(r#"[{{"name":"Bo","score":900}},{body}]"#).into(),
        })
    });
    lose(&mut game)?;
    game.enter_text("Your name", "Zoë")?.steps(2)?.click("Post score")?.steps(3)?;
    assert!(game.hud().shows("http://scores.test/battle answered with status 503"));
    game.click("Post score")?.steps(3)?;
    assert!(game.hud().shows("1. Bo: 900") && game.hud().shows("2. Zoë: 120"));
    assert_eq!(*posted.borrow(), [r#"POST http://scores.test/battle {"name":"Zoë","score":120}"#; 2]);
    Ok(())
}

#[test]
fn without_an_address_nothing_is_posted() -> Result<()> {
    let mut game = playing(Options::default())?;
    game.mock_http(|request| panic!("a request went to {}", request.url()));
    lose(&mut game)?;
    assert!(game.click("Post score").is_err());
    game.settle(5.0)?;
    Ok(())
}

#[test]
fn a_mixed_defence_wins_and_a_few_cannons_do_not() -> Result<()> {
    use Weapon::*;
    let campaign = |plan: &[(usize, Weapon)]| -> Result<(Ledger, usize)> {
        let mut game = playing(Options::default())?;
        hurry(game.click("Send wave")?.step()?, 60.0);
        while !is_on(Screen::Over)(game.world()) {
            let towers: Vec<Tower> = game.world().iter::<&Tower>().copied().collect();
            let missing = plan.iter().find(|(pad, _)| towers.iter().all(|tower| tower.pad != *pad));
            let weakest = towers.iter().min_by_key(|tower| (tower.level, tower.pad));
            let build = missing.map(|&(pad, weapon)| Order::Build(pad, weapon));
            game.world_mut().send(build.unwrap_or(Order::Upgrade(weakest.map_or(0, |tower| tower.pad))));
            game.step()?;
        }
        Ok((game.resource::<Ledger>().clone(), game.resource::<Campaign>().wave))
    };
    let few = campaign(&[(1, Cannon), (3, Cannon), (6, Cannon)])?;
    let mixed = campaign(&[
        (1, Cannon),
        (3, Cannon),
        (4, Mortar),
        (6, Cannon),
        (5, Mortar),
        (2, Frost),
        (7, Mortar),
        (8, Cannon),
        (9, Mortar),
    ])?;
    assert!(few.0.lives == 0 && mixed.0.lives > 0, "ledgers and waves: {few:?}, {mixed:?}");
    Ok(())
}
