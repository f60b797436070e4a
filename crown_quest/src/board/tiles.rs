//! The board itself: a tile for each cell, and walls between realms, so that colour is never the only clue.

use becalm::prelude::*;

use super::{Visit, cell_center};
use crate::Screen;
use crate::clay::*;
use crate::look::Liveliness;
use crate::progress::Settings;
use crate::puzzle::{Cell, MAX_SIZE};
use crate::round::Round;

/// Ordered so that the colours that a small board uses are the farthest apart.
const REALM_COLORS: [Paint; MAX_SIZE] = [
    0x7db8f5, 0xffa866, 0x93d67c, 0xf78fb8, 0xb79af0, 0xf5e27a, 0x62d3c8, 0xf07668, 0xe9e4dc, 0xbf9a78,
    0x7f8fe8, 0xc6dd58, 0xd678d6, 0x4fb084, 0x9ba7b8, 0xffcfc2, 0xb8ecf7, 0xd1a83a,
];
const WALL: Paint = 0x1f1342;

pub(super) struct Tile(Cell);

/// The letter of a tile's realm.
pub(super) struct Letter {
    /// Walls cannot show which pieces belong together, so a board with a realm in pieces always has letters.
    is_needed: bool,
}

struct Models {
    tile: Handle<Model>,
    wall: Handle<Model>,
}

pub(super) fn plugin(app: &mut App) {
    let assets = app.world_mut().resource_mut::<Assets>();
    let tile = assets.add(Model::from(block(0xffffff, [0.0, -0.12, 0.0], [0.975, 0.24, 0.975])));
    let wall = assets.add(Model::from(block(WALL, [0.0, -0.02, 0.0], [1.12, 0.16, 0.12])));
    app.insert_resource(Models { tile, wall }).on_enter(Screen::Board, lay_board);
}

fn lay_board(
    mut commands: Commands,
    mut assets: ResMut<Assets>,
    models: Res<Models>,
    round: Res<Round>,
    motion: Liveliness,
) {
    let board = &round.board;
    let side = board.size() as f32;
    let rim = block(WALL, [0.0, -0.04, side / 2.0 + 0.08], [side + 0.42, 0.24, 0.26]).and(block(
        GOLD,
        [0.0, -0.16, side / 2.0 + 0.2],
        [side + 0.7, 0.36, 0.3],
    ));
    let tray = block(WALL, [0.0, -0.2, 0.0], [side + 0.2, 0.2, side + 0.2]).and(rim.around(4));
    let root = commands.spawn((
        Name::new("Board"),
        ModelRenderer::new(assets.add(Model::from(tray))),
        DespawnOnExit(Screen::Board),
    ));
    let is_needed = !board.has_connected_realms();
    for cell in board.cells().iter() {
        let (place, realm) = (Transform::from_translation(cell_center(board, cell)), board.realm(cell));
        let tile = commands.spawn_child(
            root,
            (Tile(cell), place, ModelRenderer::new(models.tile.clone()).without_casting()),
        );
        if motion.is_lively() {
            let delay = f64::from(cell.row + cell.column) / f64::from(side) * 0.2;
            commands.insert(
                tile,
                (place.with_scale(Vec3::ZERO), Tween::new().wait(delay).scale_to(Vec3::ONE, 0.25, Ease::Out)),
            );
        }
        let letter = Label {
            offset: vec3(-0.3, 0.0, -0.26),
            height: 0.36,
            on_top: true,
            ..Label::above(0.0, char::from(b'A' + realm as u8))
        };
        commands.spawn_child(tile, (Letter { is_needed }, letter, Transform::IDENTITY));
        for other in board.beside(cell).iter().filter(|&other| other > cell && board.realm(other) != realm) {
            let turn =
                Quat::from_rotation_y(if other.row == cell.row { std::f32::consts::FRAC_PI_2 } else { 0.0 });
            let between = Transform::from_translation(place.translation.midpoint(cell_center(board, other)));
            commands
                .spawn_child(root, (between.with_rotation(turn), ModelRenderer::new(models.wall.clone())));
        }
    }
}

/// Colours each tile by its realm, and dims those that a hint is not about.
pub(super) fn light_tiles(
    round: Res<Round>,
    visit: Res<Visit>,
    mut tiles: Query<(&Tile, &mut ModelRenderer)>,
) {
    for (&Tile(cell), renderer) in &mut tiles {
        let is_dim =
            visit.hint.as_ref().is_some_and(|(_, hint)| !hint.focus.is_empty() && !hint.focus.contains(cell));
        renderer.tint =
            Color::hex(REALM_COLORS[round.board.realm(cell)]).brightened(if is_dim { 0.3 } else { 1.0 });
    }
}

/// Shows the letters that the board needs or the player wants.
pub(super) fn letter_tiles(
    settings: Res<Settings>,
    letters: Query<(Entity, &Letter, Option<&Inactive>)>,
    mut commands: Commands,
) {
    for (entity, letter, inactive) in &letters {
        let wanted = settings.letters || letter.is_needed;
        if inactive.is_some() == wanted {
            commands.set_active(entity, wanted);
        }
    }
}
