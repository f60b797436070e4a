use becalm_ecs::prelude::*;

use crate::game::*;

#[test]
fn a_frame_goes_through_its_phases() {
    let mut app = Blueprint::new();
    app.add_system((
        say("picture").in_phase(Phase::Picture),
        say("play"),
        say("input").in_phase(Phase::Input),
    ));
    let mut game = Game::new(app.add_fixed_system(say("fixed")).add_startup_system(say("start")));
    assert_eq!(game.frame().said(), "start input fixed play picture");
    assert_eq!(game.step(2.0 * STEP).said(), "input fixed fixed play picture");
}

#[test]
fn before_and_after_outrank_declaration() {
    fn function(mut log: ResMut<Words>) {
        log.0.push("function");
    }
    fn plugin(app: &mut impl Setup) {
        app.add_system((say("a"), say("b")).in_set("pair")).add_system(function);
    }
    let mut app = Blueprint::new();
    app.add_system(say("late").after(function)).add_plugin(plugin);
    app.add_system(say("early").before("pair")).add_system(say("between").after("a").before("b"));
    assert_eq!(Game::new(&mut app).frame().said(), "function late early a between b");
}

#[test]
fn a_chain_orders_systems_that_share_nothing() -> Result<()> {
    let idle = |name| (|| ()).named(name);
    let game = Game::new(Blueprint::new().add_system((idle("a"), (idle("b"), idle("c")), idle("d")).chain()));
    assert_mentions(game.schedule.why("a", "d")?, &["`d` waits for `a`"]);
    assert_mentions(game.schedule.why("b", "c")?, &["may overlap"]);
    Ok(())
}

#[test]
fn a_system_with_no_phase_goes_where_its_order_needs_it() {
    let mut app = Blueprint::new();
    app.add_system((say("pose"), say("skin")).in_phase(Phase::Picture))
        .add_system(say("keys").in_phase(Phase::Input));
    app.add_system((say("play"), say("aim").after("pose").before("skin"), say("replay").before("keys")));
    assert_eq!(Game::new(&mut app).frame().said(), "replay keys play pose aim skin");
}

#[test]
fn commands_apply_before_an_exclusive_system_and_at_the_end_of_a_phase() {
    let spawn = |mut commands: Commands| _ = commands.spawn((A(0),));
    let count = |all: Query<&A>, mut log: ResMut<Log<usize>>| log.0.push(all.len());
    let exclusive = |world: &mut World| {
        let count = world.entity_count();
        world.resource_mut::<Log<usize>>().0.push(count);
    };
    let mut app = Blueprint::new();
    app.init_resource::<Log<usize>>().add_system((spawn, count, exclusive, spawn, count));
    assert_eq!(
        Game::new(app.add_system(count.in_phase(Phase::Picture))).frame().take::<usize>(),
        [0, 1, 1, 2]
    );
}

#[test]
fn conditions_are_asked_just_before_each_system() {
    let is_short = |log: Res<Words>| log.0.len() < 2;
    let exclusive = |world: &mut World| world.resource_mut::<Words>().0.push("exclusive");
    let mut app = Blueprint::new();
    app.add_system((say("a"), exclusive, say("b"), exclusive).run_if(is_short))
        .add_system(say("c").run_if(|| false));
    assert_eq!(Game::new(&mut app).frame().said(), "a exclusive");
}

#[test]
fn a_long_chain_declared_backwards_builds() {
    let mut app = Blueprint::new();
    for index in (0..2_000u32).rev() {
        let system = (move |mut log: ResMut<Log<u32>>| log.0.push(index)).named(&format!("link {index}"));
        app.add_system(if index == 0 { system } else { system.after(&*format!("link {}", index - 1)) });
    }
    assert!(Game::new(app.init_resource::<Log<u32>>()).frame().take::<u32>().into_iter().eq(0..2_000));
}
