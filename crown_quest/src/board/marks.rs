//! Crowns, crosses and rings: one entity for each mark, kept in step with the round.

use std::f32::consts::FRAC_PI_4;

use becalm::prelude::*;

use super::{Visit, cell_center};
use crate::Screen;
use crate::clay::*;
use crate::court::crown;
use crate::look::Liveliness;
use crate::progress::Settings;
use crate::puzzle::{Cell, Cells, Hint};
use crate::round::{Marks, Round};

const DROP_SECONDS: f64 = 0.42;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Crown,
    Cross,
    Blunder,
    RuledOut,
    Ring,
    Cursor,
}

const KINDS: [Kind; 6] = [Kind::Crown, Kind::Cross, Kind::Blunder, Kind::RuledOut, Kind::Ring, Kind::Cursor];

pub(super) struct Mark(Kind, Cell);

pub(super) struct Models([Handle<Model>; 6]);

fn shape(kind: Kind) -> Shape {
    let cross = |paint, reach, width| {
        rod(paint, [0.0, 0.02, 0.0], width, [reach, 0.02, 0.0], width)
            .around(4)
            .rotated(Quat::from_rotation_y(FRAC_PI_4))
    };
    let corner = |paint, width, height| {
        curl(paint, &[[0.18, height, 0.43], [0.43, height, 0.43], [0.43, height, 0.18]], width, width)
    };
    match kind {
        // It leans back, so that a camera above sees its points from the side.
        Kind::Crown => crown()
            .rotated(Quat::from_rotation_x(-0.8))
            .scaled(Vec3::splat(0.66))
            .at(vec3(0.0, 0.17, 0.2))
            .and(drum(0x3a2070, 0.44, 0.0, 0.03)),
        Kind::Cross => cross(0x33255c, 0.2, 0.055),
        Kind::Blunder => cross(0xd3112c, 0.27, 0.08).and(drum(SNOW, 0.39, 0.0, 0.02)),
        Kind::RuledOut => cross(0x5e5086, 0.1, 0.033),
        Kind::Ring => ring(SNOW, 0.08, 0.35, 0.05).and(ring(INK, 0.03, 0.35, 0.075)),
        Kind::Cursor => corner(SNOW, 0.05, 0.17).and(corner(INK, 0.08, 0.1)).around(4),
    }
}

pub(super) fn plugin(app: &mut App) {
    let assets = app.world_mut().resource_mut::<Assets>();
    let models = Models(KINDS.map(|kind| assets.add(Model::from(shape(kind)))));
    app.insert_resource(models);
}

/// The cells that a hint still wants something done to.
pub(super) fn ringed(hint: &Hint, marks: Marks) -> Cells {
    let crossed = marks.crosses | marks.blunders;
    (hint.crosses - crossed) | (hint.mistakes & crossed) | hint.crown.into_iter().collect::<Cells>()
}

pub(super) fn show_marks(
    (round, visit, settings, motion): (Res<Round>, Res<Visit>, Res<Settings>, Liveliness),
    models: Res<Models>,
    shown: Query<(Entity, &Mark)>,
    mut commands: Commands,
) {
    let marks @ Marks { crowns, crosses, blunders } = round.marks();
    let mut missing = KINDS.map(|kind| match kind {
        Kind::Crown => crowns,
        Kind::Cross => crosses,
        Kind::Blunder => blunders,
        Kind::RuledOut if settings.auto_mark => round.board.ruled_out_by_all(crowns) - crosses - blunders,
        Kind::RuledOut => Cells::default(),
        Kind::Ring => visit.hint.iter().map(|(_, hint)| ringed(hint, marks)).collect(),
        Kind::Cursor => visit.cursor.into_iter().collect(),
    });
    for (entity, &Mark(kind, cell)) in &shown {
        if !missing[kind as usize].contains(cell) {
            commands.despawn(entity);
        }
        missing[kind as usize] -= cell;
    }
    let newest_crown =
        missing[Kind::Crown as usize].iter().next().map(|cell| cell_center(&round.board, cell));
    for (kind, cell) in
        KINDS.into_iter().flat_map(|kind| missing[kind as usize].iter().map(move |cell| (kind, cell)))
    {
        let home = Transform::from_translation(cell_center(&round.board, cell));
        let gleam = Color::WHITE.brightened(if kind == Kind::Crown { 1.4 } else { 1.0 });
        let renderer = ModelRenderer::new(models.0[kind as usize].clone()).with_tint(gleam);
        let entity = commands.spawn((Mark(kind, cell), home, renderer, DespawnOnExit(Screen::Board)));
        if motion.is_lively() {
            commands.insert(entity, entrance(kind, home, newest_crown));
        }
    }
}

/// Where a new mark starts, and how it gets home.
fn entrance(kind: Kind, home: Transform, newest_crown: Option<Vec3>) -> (Transform, Tween) {
    let pop =
        |delay, ease| (home.with_scale(Vec3::ZERO), Tween::new().wait(delay).scale_to(Vec3::ONE, 0.22, ease));
    match kind {
        Kind::Crown => {
            let fall = Tween::new().move_to(home.translation, DROP_SECONDS, Ease::OutBounce);
            let sparkle = move |world: &mut World, _, _| {
                world.spawn((home, sparkles(), DespawnOnExit(Screen::Board)));
                Ok(())
            };
            (
                home.with_translation(home.translation + Vec3::Y * 2.2),
                fall.at(DROP_SECONDS * 0.36).step(0.0, Ease::Linear, sparkle),
            )
        }
        // They ripple out from the crown that caused them.
        Kind::RuledOut => pop(
            newest_crown.map_or(0.0, |crown| 0.14 + f64::from(crown.distance(home.translation)) * 0.03),
            Ease::OutBack,
        ),
        Kind::Blunder => {
            (home.with_scale(Vec3::splat(2.0)), Tween::new().scale_to(Vec3::ONE, 0.6, Ease::OutElastic))
        }
        Kind::Cross | Kind::Ring => pop(0.0, Ease::OutBack),
        Kind::Cursor => (home, Tween::new()),
    }
}

fn sparkles() -> Particles {
    let gold = Color::hex(0xffe9a0).brightened(1.6);
    let sparks = Particles::burst(36).with_cone(Vec3::Y, 1.3).with_speed(2.0..5.0).with_lifetime(0.35..0.7);
    sparks.with_forces(Vec3::NEG_Y * 3.0, 3.0).with_size(0.24, 0.04).with_colors(gold, gold).then_despawn()
}
