//! The host is sent only what differs.

use std::collections::BTreeMap;

use becalm::hud::{Command, Node};
use becalm::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Bench;

fn list(hud: &mut Hud, rows: impl Iterator<Item = u32>, clock: u32) {
    hud.panel("List").show(|ui| {
        ui.text(clock);
        rows.for_each(|row| _ = ui.button(format_args!("Row {row}")));
    });
}

fn sizes(commands: &[Command]) -> (usize, usize) {
    let [Command::Patch { set, remove }] = commands else { panic!("{commands:?} is not one patch") };
    (set.len(), remove.len())
}

#[test]
fn no_hud_and_an_unchanged_hud_send_nothing() {
    let mut bench = Bench::new();
    assert_eq!(bench.frame(|_| ()), []);
    bench.frame(|hud| list(hud, 0..3, 0));
    assert_eq!(bench.frame(|hud| list(hud, 0..3, 0)), []);
}

#[test]
fn a_patch_is_as_small_as_the_change() {
    let mut bench = Bench::new();
    bench.frame(|hud| list(hud, 1..500, 0));
    assert_eq!(sizes(&bench.frame(|hud| list(hud, 1..500, 1))), (1, 0));
    // The panel, the button and its text.
    assert_eq!(sizes(&bench.frame(|hud| list(hud, 0..500, 1))), (3, 0));
    assert_eq!(sizes(&bench.frame(|hud| list(hud, (0..499).rev(), 1))), (1, 2));
}

#[test]
fn numbers_that_are_not_numbers_are_sent_once() {
    let mut bench = Bench::new();
    let describe = |hud: &mut Hud| {
        hud.panel("Odd").width(f32::NAN).show(|ui| {
            ui.progress("Empty of empty", f32::NAN);
            ui.slider("No range", &mut { f32::NAN }, 1.0..=1.0);
        });
    };
    bench.frame(describe);
    assert_eq!(bench.frame(describe), []);
}

fn describe(ui: &mut Ui, steps: &mut std::slice::Iter<(u8, u8)>) {
    while let Some(&(widget, value)) = steps.next() {
        match widget {
            0 => return,
            1 => _ = ui.column().show(|ui| describe(ui, steps)),
            2 => _ = ui.key(value).row().show(|ui| describe(ui, steps)),
            3 => _ = ui.text(value),
            4 => _ = ui.button(value),
            _ => _ = ui.toggle("Same", &mut (value == 0)),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn patches_keep_a_host_equal_to_the_game(
        frames in prop::collection::vec(prop::collection::vec((0..6_u8, 0..3_u8), 0..24), 1..8),
    ) {
        let (mut bench, mut host) = (Bench::new(), BTreeMap::new());
        for steps in frames {
            for command in bench.frame(|hud| _ = hud.panel("Any").show(|ui| describe(ui, &mut steps.iter()))) {
                let Command::Patch { set, remove } = command else { unreachable!() };
                remove.iter().for_each(|id| assert!(host.remove(id).is_some()));
                set.into_iter().for_each(|node| assert_ne!(host.insert(node.id, node.clone()), Some(node)));
            }
            let mut game: Vec<&Node> = bench.0.resource::<Hud>().nodes().iter().collect();
            game.sort_by_key(|node| node.id);
            prop_assert_eq!(host.values().collect::<Vec<_>>(), game);
        }
    }
}
