//! What the player sees and taps during play: the status bar, and the chosen pad's choices.

use becalm::prelude::*;

use crate::defence::{Order, Tower, Weapon};
use crate::field::Field;
use crate::waves::Campaign;
use crate::{Ledger, Screen};

const COIN: Icon = Icon::filled("M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18z");
const FAST: Icon = Icon::filled("M3 6l9 6l-9 6z M12 6l9 6l-9 6z");
const GOLD: u32 = 0xffc933;
/// How near a pad a tap must be, in metres.
const REACH: f32 = 1.7;

/// The pad that the player last tapped.
#[derive(Default)]
struct Chosen(Option<usize>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Chosen>()
        .on_enter(Screen::Playing, |mut chosen: ResMut<Chosen>| chosen.0 = None)
        .add_system((choose, status_bar, choices, mark_choice).chain().run_if(in_state(Screen::Playing)));
}

fn choose(input: Res<Input>, view: Res<Viewpoint>, field: Res<Field>, mut chosen: ResMut<Chosen>) {
    let Some(tap) = input.taps().last() else { return };
    // Half way up a tower, so that a tap on its foot or its head will do.
    let point = view.ray(tap.position).hit_ground(0.8);
    let pads =
        field.pads.iter().enumerate().filter_map(|(pad, at)| Some((pad, point?.with_y(at.y).distance(*at))));
    chosen.0 =
        pads.filter(|(_, distance)| *distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(pad, _)| pad);
}

fn amount(ui: &mut Ui, icon: Icon, color: u32, what: &str, value: u32) {
    ui.row().gap(5.0).label(format_args!("{value} {what}")).show(|ui| {
        ui.icon(icon).color(Color::hex(color));
        ui.text(value).bold();
    });
}

fn status_bar(
    (field, mut campaign, mut ledger): (Res<Field>, ResMut<Campaign>, ResMut<Ledger>),
    (mut hud, mut time): (ResMut<Hud>, ResMut<Time>),
) {
    hud.panel("Status")
        .anchor(Anchor::Top)
        .flow(Flow::Row)
        .wrap()
        .center()
        .padding_xy(16.0, 6.0)
        .gap(14.0)
        .show(|ui| {
            amount(ui, Icon::HEART, 0xff5c7a, "lives", ledger.lives);
            amount(ui, COIN, GOLD, "gold", ledger.gold);
            amount(ui, Icon::STAR, 0x9fd8ff, "points", ledger.score);
            ui.text(format_args!("Wave {} of {}", campaign.wave, field.rules.waves.len()));
            let reward = campaign.reward_for_calling(&field);
            let call =
                ui.tile("Send wave").primary().enabled(reward.is_some()).width(130.0).show(
                    |ui| match reward {
                        Some(gold @ 1..) => _ = ui.text(format_args!("Next wave +{gold}")).one_line(),
                        _ => _ = ui.text("Send wave"),
                    },
                );
            if call.clicked() {
                campaign.call(&field, &mut ledger);
            }
            let is_fast = time.scale() > 1.0;
            if ui.icon_button(FAST, "Double speed").when(is_fast, Element::primary).clicked() {
                time.set_scale(if is_fast { 1.0 } else { 2.0 });
            }
            if ui.icon_button(Icon::PAUSE, "Pause").clicked() {
                time.pause();
            }
        });
}

fn choices(
    (ledger, chosen): (Res<Ledger>, Res<Chosen>),
    towers: Query<&Tower>,
    mut hud: ResMut<Hud>,
    mut orders: EventWriter<Order>,
) {
    let Some(pad) = chosen.0 else {
        if towers.is_empty() {
            hud.panel("Hint")
                .anchor(Anchor::Bottom)
                .show(|ui| _ = ui.text("Tap a stone pad to build a tower."));
        }
        return;
    };
    let panel = hud.panel("Pad").anchor(Anchor::Bottom).flow(Flow::Row).padding(8.0).gap(8.0);
    panel.enter(Motion::slide(0.0, 30.0)).show(|ui| {
        let mut offer = |name: &str, blurb: &str, gold: u32, is_possible: bool, order: Order| {
            let tile = ui.tile(name).width(110.0).enabled(is_possible).show(|ui| {
                ui.text(name);
                ui.caption(blurb).regular().one_line();
                amount(ui, COIN, GOLD, "gold", gold);
            });
            if tile.clicked() {
                orders.send(order);
            }
        };
        let Some(tower) = towers.iter().find(|tower| tower.pad == pad) else {
            for (weapon, specs) in Weapon::ALL.map(|weapon| (weapon, weapon.specs())) {
                let name = format!("{weapon:?}");
                offer(&name, specs.blurb, specs.cost, specs.cost <= ledger.gold, Order::Build(pad, weapon));
            }
            return;
        };
        if let Some(cost) = tower.upgrade_cost() {
            offer(
                "Upgrade",
                &format!("To level {}", tower.level + 1),
                cost,
                cost <= ledger.gold,
                Order::Upgrade(pad),
            );
        }
        offer("Sell", "Stand back", tower.refund(), true, Order::Sell(pad));
    });
}

fn mark_choice(chosen: Res<Chosen>, field: Res<Field>, towers: Query<&Tower>, mut gizmos: ResMut<Gizmos>) {
    let Some(pad) = chosen.0 else { return };
    let at = field.pads[pad] + Vec3::Y * 0.15;
    for radius in [1.2, 1.23, 1.26] {
        gizmos.circle(at, Vec3::Y, radius, Color::hex(GOLD));
    }
    if let Some(tower) = towers.iter().find(|tower| tower.pad == pad) {
        gizmos.circle(at, Vec3::Y, tower.range(), Color::WHITE);
    }
}
