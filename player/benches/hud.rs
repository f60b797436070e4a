//! What a large HUD costs the game each frame: describing it, and finding what differs.

use becalm::prelude::*;
use divan::{Bencher, black_box};

const BUTTONS: [u32; 3] = [100, 1000, 10_000];

fn main() {
    divan::main();
}

/// Times frames of a clock over a grid of buttons. `change` gives a frame's clock and first button.
fn frames(bencher: Bencher, buttons: u32, change: fn(u32) -> (u32, u32)) {
    let (mut world, mut frame) = (World::new(), 0);
    world.init_resource::<Assets>();
    world.init_resource::<Hud>();
    bencher.bench_local(|| {
        frame += 1;
        let (clock, first) = change(frame);
        world.resource_mut::<Hud>().panel("Levels").show(|ui| {
            ui.text(clock);
            ui.grid(5)
                .show(|ui| (first..buttons).for_each(|level| _ = black_box(ui.button(level).clicked())));
        });
        becalm::hud::drain(&mut world, |command| drop(black_box(command)));
    });
}

#[divan::bench(args = BUTTONS)]
fn unchanged(bencher: Bencher, buttons: u32) {
    frames(bencher, buttons, |_| (0, 0));
}

#[divan::bench(args = BUTTONS)]
fn one_text_changes(bencher: Bencher, buttons: u32) {
    frames(bencher, buttons, |frame| (frame, 0));
}

#[divan::bench(args = BUTTONS)]
fn the_first_button_comes_and_goes(bencher: Bencher, buttons: u32) {
    frames(bencher, buttons, |frame| (0, frame % 2));
}
