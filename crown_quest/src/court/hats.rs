//! Headgear, made about the middle of the head.

use becalm::prelude::*;

use crate::clay::*;

/// A gold crown with a ruby, about 1 wide and 0.75 tall, standing on the origin.
pub fn crown() -> Shape {
    let band = spun(GOLD, &[[0.0, 0.0], [0.4, 0.0], [0.45, 0.3], [0.37, 0.3], [0.35, 0.2], [0.0, 0.2]]);
    let point =
        cutout(GOLD, &[[-0.24, 0.0], [0.24, 0.0], [0.0, 0.4]], 0.08).and(ball(GOLD, [0.0, 0.41, 0.0], 0.075));
    let points = point.rotated(Quat::from_rotation_x(0.26)).at(vec3(0.0, 0.25, 0.365)).around(5);
    all([
        band,
        points,
        ring(GOLD, 0.05, 0.41, 0.05),
        egg(RUBY, [0.0, 0.3, 0.0], [0.33, 0.2, 0.33]),
        ball(RUBY, [0.0, 0.22, 0.41], 0.075),
    ])
}

/// A crown of some width, worn on top.
pub fn coronet(width: f32, height: f32) -> Shape {
    crown().scaled(Vec3::splat(width)).at(Vec3::Y * height)
}

/// Worn a little to one side and back, clear of the eyes.
fn jaunty(hat: Shape) -> Shape {
    hat.rotated(Quat::from_rotation_z(-0.1) * Quat::from_rotation_x(-0.18))
}

fn brim(paint: Paint, radius: f32) -> Shape {
    egg(paint, [0.0, 0.19, 0.0], [radius, 0.03, radius])
}

fn cap(paint: Paint) -> Shape {
    spun(paint, &[[0.0, 0.1], [0.33, 0.1], [0.315, 0.19], [0.26, 0.28], [0.15, 0.345], [0.0, 0.365]])
}

fn feather(paint: Paint) -> Shape {
    egg(paint, [0.0, 0.15, 0.0], [0.05, 0.17, 0.02])
        .rotated(Quat::from_rotation_z(-0.5))
        .at(vec3(0.22, 0.24, 0.1))
}

pub fn pointed(paint: Paint, band: Paint) -> Shape {
    let cone = spun(paint, &[[0.29, 0.19], [0.2, 0.35], [0.11, 0.55], [0.0, 0.55]]);
    let tip = curl(paint, &[[0.0, 0.52, 0.0], [0.05, 0.67, 0.0], [0.19, 0.7, 0.0]], 0.115, 0.025);
    jaunty(all([
        brim(paint, 0.46),
        cone,
        tip,
        ring(band, 0.235, 0.255, 0.035),
        star(GOLD, [0.0, 0.37, 0.195], 0.065),
    ]))
}

pub fn hennin(paint: Paint) -> Shape {
    let veil = curl(SNOW, &[[0.0, 0.68, 0.0], [0.14, 0.6, -0.06], [0.26, 0.36, -0.1]], 0.02, 0.06);
    jaunty(all([spun(paint, &[[0.19, 0.26], [0.015, 0.7], [0.0, 0.7]]), ring(GOLD, 0.28, 0.18, 0.028), veil]))
}

pub fn fools_cap(left: Paint, right: Paint) -> Shape {
    let horn = |paint| {
        curl(paint, &[[0.1, 0.24, 0.0], [0.28, 0.42, 0.0], [0.44, 0.38, 0.0], [0.5, 0.24, 0.0]], 0.15, 0.025)
    };
    jaunty(all([
        horn(left),
        horn(right).mirrored(),
        ball(GOLD, [0.51, 0.18, 0.0], 0.055).paired(),
        ring(SNOW, 0.17, 0.27, 0.05),
    ]))
}

pub fn mitre() -> Shape {
    let peak = spun(SNOW, &[[0.25, 0.16], [0.28, 0.33], [0.24, 0.47], [0.13, 0.61], [0.0, 0.7]]);
    jaunty(
        all([peak, ring(GOLD, 0.19, 0.255, 0.035), star(GOLD, [0.0, 0.37, 0.275], 0.08)])
            .scaled(vec3(1.0, 1.0, 0.9)),
    )
}

pub fn toque() -> Shape {
    let puffs = ball(SNOW, [0.0, 0.47, 0.16], 0.15).around(6).and(ball(SNOW, [0.0, 0.53, 0.0], 0.16));
    jaunty(spun(SNOW, &[[0.265, 0.15], [0.235, 0.45]]).and(puffs))
}

pub fn beret(paint: Paint, plume: Paint) -> Shape {
    jaunty(egg(paint, [0.03, 0.26, 0.0], [0.35, 0.11, 0.33]).and(feather(plume)))
}

pub fn woodland_cap() -> Shape {
    let peak = rod(LEAF, [0.0, 0.3, -0.03], 0.13, [0.0, 0.4, -0.3], 0.02);
    jaunty(all([
        cap(LEAF).scaled(vec3(0.95, 1.0, 1.0)).at(Vec3::Y * 0.05),
        ring(0x35723a, 0.16, 0.305, 0.035),
        peak,
        feather(RUBY),
    ]))
}

pub fn straw_hat() -> Shape {
    let straw = 0xeccb79;
    jaunty(all([
        brim(straw, 0.5),
        egg(straw, [0.0, 0.22, 0.0], [0.27, 0.18, 0.27]),
        ring(RUBY, 0.24, 0.26, 0.028),
    ]))
}

pub fn bearskin() -> Shape {
    let strap = hoop(GOLD, [0.0, 0.0, 0.07], 0.3, 0.014);
    all([
        rod(INK, [0.0, 0.3, -0.02], 0.29, [0.0, 0.48, -0.02], 0.27),
        ring(INK, 0.16, 0.24, 0.07),
        strap,
        egg(RUBY, [0.29, 0.42, 0.05], [0.035, 0.13, 0.04]),
    ])
}

pub fn helmet(plume: Paint) -> Shape {
    let crest =
        curl(plume, &[[0.0, 0.42, 0.04], [0.0, 0.5, -0.1], [0.0, 0.42, -0.3], [0.0, 0.22, -0.4]], 0.09, 0.04);
    let back = egg(STEEL, [0.0, 0.02, -0.07], [0.36, 0.31, 0.3]);
    all([
        jaunty(cap(STEEL).and(ring(0x8793a3, 0.12, 0.325, 0.035)).and(crest)),
        back,
        ball(GOLD, [0.345, 0.08, 0.03], 0.045).paired(),
    ])
}

pub fn horned_helmet() -> Shape {
    let horn = curl(SNOW, &[[0.27, 0.22, 0.0], [0.43, 0.28, 0.0], [0.48, 0.46, 0.0]], 0.075, 0.012);
    jaunty(all([cap(STEEL), ring(WOOD, 0.12, 0.325, 0.035), horn.paired()]))
}

pub fn nightcap(paint: Paint) -> Shape {
    let tail = curl(
        paint,
        &[[0.0, 0.2, 0.0], [0.13, 0.36, 0.0], [0.33, 0.33, 0.0], [0.42, 0.14, 0.02]],
        0.22,
        0.035,
    );
    jaunty(all([tail, ring(SNOW, 0.16, 0.26, 0.06), ball(SNOW, [0.43, 0.07, 0.02], 0.07)]))
}
