//! The card that shows one rule at a time.

use becalm::prelude::*;

use crate::clay::{GOLD, INK};

/// Seconds from one rule to the next.
pub(super) const SLIDE_SECONDS: f64 = 3.5;

/// Each rule, with a picture of nine cells: `K` is a crown, `x` a cross, and capitals are in the lit realm.
const RULES: [(&str, &str); 4] = [
    ("Place one crown in each row and each column.", "kxxx..x.."),
    ("Place one crown in each walled realm.", "XX.XK..XX"),
    ("Crowns may not touch, even at a corner.", "xxxxkxxxx"),
    ("Tap to cross out, and again for a crown. Swipe to cross out many.", "xxx....k."),
];

/// The slide is the HUD's own motion, so the game sleeps through it.
pub(super) fn show_rule(ui: &mut Ui, slide: usize) {
    let (sentence, picture) = RULES[slide % RULES.len()];
    let rule = ui
        .key(slide)
        .row()
        .gap(14.0)
        .enter(Motion::slide(80.0, 0.0).lasting(0.4))
        .exit(Motion::slide(-80.0, 0.0).lasting(0.3));
    rule.show(|ui| {
        ui.grid(3).gap(2.0).width(64.0).rigid().show(|ui| {
            for cell in picture.chars() {
                let ground = Color::hex(if cell.is_uppercase() { 0x7db8f5 } else { 0xd9d2ee });
                let ground = if cell.eq_ignore_ascii_case(&'k') { Color::hex(0x4a2a86) } else { ground };
                ui.column().size(20.0, 20.0).radius(4.0).background(ground).center().show(|ui| match cell {
                    'k' | 'K' => drop(ui.icon(Icon::CROWN).size(16.0, 16.0).color(Color::hex(GOLD))),
                    'x' | 'X' => drop(ui.icon(Icon::CLOSE).size(14.0, 14.0).color(Color::hex(INK))),
                    _ => {}
                });
            }
        });
        ui.text(sentence).text_size(15.0);
    });
}
