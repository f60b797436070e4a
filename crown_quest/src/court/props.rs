//! What courtiers carry, made upright about the hand, and what they wear besides, made where it sits.

use std::f32::consts::FRAC_PI_2;

use becalm::prelude::*;

use crate::clay::*;

fn handle(paint: Paint, from: f32, to: f32) -> Shape {
    rod(paint, [0.0, from, 0.0], 0.02, [0.0, to, 0.0], 0.02)
}

pub fn sceptre() -> Shape {
    all([
        handle(GOLD, -0.12, 0.32),
        ball(RUBY, [0.0, 0.38, 0.0], 0.07),
        ring(GOLD, 0.33, 0.04, 0.02),
        ball(GOLD, [0.0, 0.46, 0.0], 0.028),
    ])
}

pub fn wand() -> Shape {
    handle(SNOW, -0.08, 0.3).and(star(GOLD, [0.0, 0.36, 0.0], 0.11))
}

pub fn staff(gem: Paint) -> Shape {
    all([
        handle(WOOD, -0.5, 0.62),
        ring(GOLD, 0.63, 0.04, 0.022),
        ball(gem, [0.0, 0.72, 0.0], 0.09).faceted(),
    ])
}

pub fn crook() -> Shape {
    let bend = [
        [0.0, 0.6, 0.0],
        [-0.02, 0.72, 0.0],
        [-0.11, 0.77, 0.0],
        [-0.19, 0.71, 0.0],
        [-0.17, 0.61, 0.0],
        [-0.1, 0.62, 0.0],
    ];
    handle(GOLD, -0.5, 0.6).and(curl(GOLD, &bend, 0.026, 0.022))
}

pub fn broom() -> Shape {
    all([
        handle(WOOD, -0.3, 0.55),
        spun(0xe0b352, &[[0.0, -0.52], [0.13, -0.52], [0.09, -0.32], [0.03, -0.2]]),
        ring(RUBY, -0.26, 0.055, 0.018),
    ])
}

pub fn sword() -> Shape {
    let blade =
        cutout(0xe4ebf2, &[[-0.04, 0.08], [0.04, 0.08], [0.045, 0.48], [0.0, 0.57], [-0.045, 0.48]], 0.02);
    all([handle(WOOD, -0.1, 0.08), rod(GOLD, [-0.1, 0.085, 0.0], 0.022, [0.1, 0.085, 0.0], 0.022), blade])
}

pub fn halberd() -> Shape {
    let blade = cutout(STEEL, &[[0.0, 0.62], [0.0, 0.7], [-0.15, 0.79], [-0.19, 0.66], [-0.15, 0.53]], 0.025);
    all([handle(WOOD, -0.5, 0.78), blade, rod(STEEL, [0.0, 0.78, 0.0], 0.035, [0.0, 0.95, 0.0], 0.004)])
}

pub fn hammer() -> Shape {
    handle(WOOD, -0.12, 0.3).and(
        Shape::rounded_cuboid(vec3(0.14, 0.13, 0.25), 0.02).colored(Color::hex(0x77828f)).at(Vec3::Y * 0.3),
    )
}

pub fn shield(paint: Paint) -> Shape {
    all([
        egg(paint, [0.0, 0.0, 0.07], [0.19, 0.19, 0.04]),
        hoop(STEEL, [0.0, 0.0, 0.07], 0.185, 0.022),
        star(GOLD, [0.0, 0.0, 0.11], 0.09),
    ])
}

pub fn bow() -> Shape {
    let limb = curl(WOOD, &[[0.0; 3], [0.02, 0.18, 0.0], [0.11, 0.36, 0.0]], 0.024, 0.014);
    all([
        limb.clone(),
        limb.scaled(vec3(1.0, -1.0, 1.0)),
        rod(SNOW, [0.11, -0.36, 0.0], 0.005, [0.11, 0.36, 0.0], 0.005),
    ])
}

pub fn ladle() -> Shape {
    handle(WOOD, -0.1, 0.3).and(egg(WOOD, [0.0, 0.37, 0.0], [0.075, 0.1, 0.03]))
}

pub fn trumpet() -> Shape {
    let bell = spun(GOLD, &[[0.02, 0.3], [0.04, 0.42], [0.11, 0.52], [0.09, 0.52], [0.0, 0.44]]);
    let banner = cutout(RUBY, &[[0.0, 0.1], [0.0, 0.32], [-0.24, 0.32], [-0.17, 0.21], [-0.24, 0.1]], 0.012);
    all([handle(GOLD, -0.14, 0.32), bell, banner])
}

pub fn lute() -> Shape {
    let body = egg(0xd9944a, [0.0, -0.2, 0.03], [0.14, 0.17, 0.06]).and(egg(
        INK,
        [0.0, -0.17, 0.083],
        [0.04, 0.04, 0.01],
    ));
    all([handle(WOOD, -0.1, 0.2), egg(WOOD, [0.0, 0.23, 0.0], [0.04, 0.06, 0.025]), body])
        .rotated(Quat::from_rotation_z(0.7))
}

pub fn flower(paint: Paint) -> Shape {
    let bloom = egg(paint, [0.0, 0.0, 0.085], [0.04, 0.014, 0.058]).around(7).and(egg(
        WOOD,
        [0.0; 3],
        [0.05, 0.028, 0.05],
    ));
    all([
        handle(LEAF, -0.1, 0.3),
        egg(LEAF, [-0.06, 0.15, 0.0], [0.06, 0.028, 0.012]),
        bloom.rotated(Quat::from_rotation_x(FRAC_PI_2)).at(vec3(0.0, 0.35, 0.03)),
    ])
}

pub fn quill() -> Shape {
    rod(INK, [0.0, -0.1, 0.0], 0.004, [0.0, 0.1, 0.0], 0.01).and(egg(
        SNOW,
        [-0.015, 0.22, 0.0],
        [0.05, 0.16, 0.012],
    ))
}

pub fn book(paint: Paint) -> Shape {
    let slab = |paint, size| Shape::cuboid(size).colored(Color::hex(paint)).at(vec3(0.0, 0.05, 0.06));
    all([
        slab(paint, vec3(0.19, 0.24, 0.06)),
        slab(SNOW, vec3(0.195, 0.21, 0.04)),
        star(GOLD, [0.0, 0.06, 0.09], 0.05),
    ])
}

pub fn candle() -> Shape {
    all([
        egg(GOLD, [0.0, 0.07, 0.0], [0.09, 0.018, 0.09]),
        rod(SNOW, [0.0, 0.09, 0.0], 0.03, [0.0, 0.2, 0.0], 0.03),
        rod(0xffa531, [0.0, 0.27, 0.0], 0.028, [0.0, 0.33, 0.0], 0.005),
    ])
}

pub fn cape(paint: Paint) -> Shape {
    egg(paint, [0.0, 0.46, -0.15], [0.33, 0.38, 0.15]).and(ring(SNOW, 0.81, 0.17, 0.07))
}

pub fn ruff(paint: Paint) -> Shape {
    egg(paint, [0.0, 0.82, 0.18], [0.06, 0.045, 0.08]).around(10)
}

pub fn apron(paint: Paint) -> Shape {
    egg(paint, [0.0, 0.52, 0.14], [0.18, 0.23, 0.125])
}

pub fn buttons(paint: Paint) -> Shape {
    all([[0.73, 0.185], [0.65, 0.215], [0.57, 0.232]]
        .map(|[height, out]| ball(paint, [0.0, height, out], 0.022)))
}

pub fn tail(paint: Paint, thickness: f32) -> Shape {
    curl(
        paint,
        &[[0.0, 0.4, -0.15], [0.18, 0.3, -0.34], [0.42, 0.36, -0.36], [0.54, 0.58, -0.3]],
        thickness,
        0.04,
    )
}

pub fn wings(paint: Paint) -> Shape {
    let outline =
        [[0.1, 0.6], [0.28, 0.67], [0.4, 0.62], [0.47, 0.77], [0.62, 0.8], [0.45, 1.02], [0.1, 0.8]];
    cutout(paint, &outline, 0.025).rotated(Quat::from_rotation_y(0.25)).at(Vec3::Z * -0.13).paired()
}
