//! The tower that builds itself, and the chest that glows.

use becalm::prelude::*;

use crate::Screen;
use crate::clay::*;
use crate::look::Liveliness;

const STONE: [Paint; 2] = [0xd9d3e6, 0xb9b1d1];
const TOWER_PIECES: usize = 15;
const GLOW_BEATS: u32 = 4;

/// Each piece with the height that it rests at, from the ground up.
fn tower_pieces() -> [(f32, Shape); TOWER_PIECES] {
    let course = |index: usize| drum(STONE[index % 2], 0.36 - index as f32 * 0.012, 0.0, 0.17);
    let window =
        |turn| egg(0xffd75e, [0.0, 0.0, 0.3], [0.055, 0.09, 0.04]).rotated(Quat::from_rotation_y(turn));
    let flag = rod(GOLD, [0.0; 3], 0.014, [0.0, 0.36, 0.0], 0.014).and(cutout(
        RUBY,
        &[[0.0, 0.17], [0.3, 0.26], [0.0, 0.35]],
        0.015,
    ));
    [
        (0.0, drum(0x8d84ad, 0.44, 0.0, 0.1)),
        (0.1, course(0)),
        (0.27, course(1)),
        (0.1, rod(WOOD, [0.0, 0.05, 0.27], 0.12, [0.0, 0.2, 0.27], 0.12)),
        (0.44, course(2)),
        (0.61, course(3)),
        (0.68, window(-0.45)),
        (0.78, course(4)),
        (0.95, course(5)),
        (0.95, window(0.45)),
        (1.12, spun(STONE[0], &[[0.0, 0.0], [0.3, 0.0], [0.42, 0.1], [0.42, 0.18], [0.0, 0.18]])),
        (1.3, block(STONE[1], [0.0, 0.06, 0.36], [0.16, 0.13, 0.1]).around(8)),
        (1.3, drum(STONE[0], 0.22, 0.0, 0.25)),
        (1.55, spun(0x3c6fd1, &[[0.0, 0.0], [0.32, 0.0], [0.13, 0.22], [0.0, 0.5]])),
        (2.0, flag),
    ]
}

/// The tower is one mesh, and one draw. Each of its pieces is a row of the transform table.
pub(super) fn spawn_tower(
    mut commands: Commands,
    mut assets: ResMut<Assets>,
    motion: Liveliness,
) -> Result<()> {
    let (mut builder, mut pieces, mut assembly) =
        (ModelBuilder::new("Tower"), Pieces::default(), Tween::new());
    for (index, (height, shape)) in tower_pieces().into_iter().enumerate() {
        let (name, home) = (format!("Piece {index}"), Transform::from_xyz(0.0, height, 0.0));
        let joint = builder.joint(&name, None, home.translation);
        builder.add(joint, shape.at(home.translation));
        let aloft = Transform::from_xyz(0.0, height + 7.0, 0.0).with_rotation(Quat::from_rotation_y(2.5));
        pieces.piece(name.as_str()).place(Space::Model, aloft);
        assembly =
            assembly.at(index as f64 * 0.11).piece_to(name.as_str(), Space::Model, home, 0.5, Ease::In);
    }
    let renderer = ModelRenderer::new(assets.add(builder.build()?));
    let tower = commands.spawn((
        Name::new("Tower"),
        Transform::from_xyz(-1.25, 0.0, -0.2),
        renderer,
        DespawnOnExit(Screen::Result),
    ));
    if motion.is_lively() {
        commands.insert(tower, (pieces, assembly));
    }
    Ok(())
}

fn chest() -> Shape {
    let half = |height: f32| {
        let strap = block(GOLD, [0.24, height / 2.0, 0.0], [0.07, height + 0.02, 0.48]);
        block(WOOD, [0.0, height / 2.0, 0.0], [0.72, height, 0.46]).and(strap.paired())
    };
    let lid = half(0.14).at(Vec3::Z * 0.23).rotated(Quat::from_rotation_x(-1.75)).at(vec3(0.0, 0.36, -0.2));
    let gems =
        [(RUBY, -0.14), (0x4fd6e8, 0.16)].map(|(paint, x)| ball(paint, [x, 0.46, 0.08], 0.06).faceted());
    all([
        half(0.36),
        lid,
        egg(0xffd84d, [0.0, 0.36, 0.0], [0.32, 0.13, 0.2]),
        all(gems),
        block(GOLD, [0.0, 0.26, 0.24], [0.11, 0.13, 0.04]),
    ])
}

pub(super) fn spawn_chest(
    mut commands: Commands,
    mut assets: ResMut<Assets>,
    motion: Liveliness,
) -> Result<()> {
    let place = Transform::from_xyz(1.2, 0.0, 0.2).with_rotation(Quat::from_rotation_y(-0.4));
    let chest = commands.spawn((
        Name::new("Chest"),
        place,
        ModelRenderer::new(assets.add(Model::from(chest()))),
        DespawnOnExit(Screen::Result),
    ));

    let falloff = |texel: u32| {
        (1.0 - (vec2((texel % 64) as f32, (texel / 64) as f32) - 31.5).length() / 32.0).max(0.0).powi(2)
    };
    let halo = Texture::from_rgba(
        [64, 64],
        (0..64 * 64).flat_map(|texel| [255, 214, 110, (falloff(texel) * 230.0) as u8]).collect(),
    )?;
    let halo = Billboard { on_top: true, ..Billboard::new(assets.add(halo), Vec2::splat(1.3)) };
    let light = PointLight { color: Color::hex(0xffcf66), strength: 0.12, range: 2.5 };
    let glow = commands.spawn_child(chest, (Transform::from_xyz(0.0, 0.62, 0.1), halo, light));
    if motion.is_lively() {
        let swell = |tween: Tween, size, strength| {
            let tween =
                tween.field_to(|halo: &mut Billboard| &mut halo.size, Vec2::splat(size), 0.55, Ease::Sine);
            tween.and().field_to(|light: &mut PointLight| &mut light.strength, strength, 0.55, Ease::Sine)
        };
        commands.insert(glow, (swell(swell(Tween::new(), 2.1, 0.3), 1.3, 0.12).repeat(GLOW_BEATS),));
    }
    Ok(())
}
