//! Faces, hair and whiskers. They are made about the middle of the head, which is a ball of radius 0.3.

use becalm::prelude::*;

use crate::clay::*;

/// A bare head, with ears, a nose, rosy cheeks and a smile.
pub fn face(skin: Paint) -> Shape {
    all([
        egg(skin, [0.0; 3], [0.315, 0.29, 0.3]),
        egg(skin, [0.31, -0.03, 0.0], [0.04, 0.06, 0.04]).paired(),
        egg(skin, [0.0, -0.05, 0.295], [0.042, 0.034, 0.036]),
        egg(ROSE, [0.0, -0.085, 0.278], [0.048, 0.032, 0.014])
            .rotated(Quat::from_rotation_y(0.62))
            .at(Vec3::X * 0.01)
            .paired(),
        curl(INK, &[[0.0, -0.138, 0.264], [0.028, -0.132, 0.266], [0.052, -0.114, 0.271]], 0.009, 0.008)
            .paired(),
    ])
}

pub fn eyes() -> Shape {
    let glint = |x: f32| ball(SNOW, [x + 0.01, 0.03, 0.294], 0.012);
    all([egg(INK, [0.105, 0.01, 0.276], [0.032, 0.046, 0.022]).paired(), glint(0.105), glint(-0.105)])
}

pub fn short_hair(paint: Paint) -> Shape {
    let fringe = [-0.75, -0.27, 0.22, 0.72]
        .map(|turn| egg(paint, [0.0, 0.175, 0.205], [0.1, 0.075, 0.06]).rotated(Quat::from_rotation_y(turn)));
    all(fringe).and(egg(paint, [0.0, 0.06, -0.045], [0.328, 0.275, 0.305]))
}

pub fn long_hair(paint: Paint) -> Shape {
    let locks = rod(paint, [0.26, 0.05, 0.04], 0.075, [0.29, -0.24, -0.02], 0.085).paired();
    all([short_hair(paint), locks, egg(paint, [0.0, -0.13, -0.13], [0.3, 0.26, 0.2])])
}

pub fn buns(paint: Paint) -> Shape {
    short_hair(paint).and(ball(paint, [0.3, 0.17, -0.03], 0.115).paired())
}

pub fn braids(paint: Paint) -> Shape {
    let plait = [0.0, 1.0, 2.0]
        .map(|knot| ball(paint, [0.31 + knot * 0.025, -0.1 - knot * 0.085, 0.06], 0.065 - knot * 0.009));
    short_hair(paint).and(all(plait).paired())
}

pub fn curls(paint: Paint) -> Shape {
    let crest = ball(paint, [0.0, 0.2, 0.17], 0.115).around(7);
    let sides = [1.3, 2.0, 2.75]
        .map(|turn| ball(paint, [0.0, 0.06, 0.27], 0.115).rotated(Quat::from_rotation_y(turn)));
    all([short_hair(paint), crest, all(sides).paired(), ball(paint, [0.0, 0.25, 0.0], 0.14)])
}

pub fn tufts(paint: Paint) -> Shape {
    egg(paint, [0.28, 0.06, -0.07], [0.07, 0.09, 0.13])
        .and(rod(paint, [0.07, 0.1, 0.275], 0.02, [0.16, 0.085, 0.245], 0.026))
        .paired()
}

pub fn moustache(paint: Paint) -> Shape {
    curl(paint, &[[0.035, -0.095, 0.29], [0.1, -0.11, 0.275], [0.16, -0.075, 0.265]], 0.038, 0.014).paired()
}

/// `length` is how far below the chin its tip hangs.
pub fn beard(paint: Paint, length: f32) -> Shape {
    let jowls = rod(paint, [0.245, -0.1, 0.11], 0.06, [0.11, -0.21, 0.185], 0.085).paired();
    all([moustache(paint), jowls, rod(paint, [0.0, -0.23, 0.2], 0.1, [0.0, -0.25 - length, 0.26], 0.05)])
}

pub fn spectacles() -> Shape {
    hoop(GOLD, [0.105, 0.01, 0.305], 0.075, 0.01)
        .and(rod(GOLD, [0.0, 0.03, 0.31], 0.009, [0.035, 0.02, 0.305], 0.009))
        .paired()
}

pub fn cat(fur: Paint) -> Shape {
    let ear = rod(fur, [0.18, 0.19, 0.0], 0.105, [0.26, 0.37, 0.0], 0.02).and(rod(
        ROSE,
        [0.19, 0.23, 0.055],
        0.055,
        [0.245, 0.335, 0.02],
        0.012,
    ));
    let whiskers = [-0.035, 0.015]
        .map(|droop| rod(SNOW, [0.12, -0.09, 0.28], 0.006, [0.34, -0.08 + droop * 1.5, 0.25], 0.004));
    all([
        egg(fur, [0.0; 3], [0.335, 0.28, 0.3]),
        all([ear, all(whiskers), egg(SNOW, [0.045, -0.095, 0.265], [0.065, 0.05, 0.045])]).paired(),
        egg(ROSE, [0.0, -0.055, 0.305], [0.03, 0.02, 0.02]),
    ])
}

pub fn frog(skin: Paint) -> Shape {
    let smile = curl(INK, &[[0.0, -0.12, 0.284], [0.09, -0.11, 0.276], [0.18, -0.075, 0.254]], 0.01, 0.009);
    let eye = all([ball(skin, [0.16, 0.19, 0.1], 0.115), ball(SNOW, [0.16, 0.2, 0.14], 0.088)]);
    egg(skin, [0.0, -0.04, 0.0], [0.36, 0.245, 0.3])
        .and(all([smile, eye, ball(ROSE, [0.245, -0.09, 0.175], 0.04)]).paired())
}

pub fn dragon(hide: Paint) -> Shape {
    let horn = curl(SNOW, &[[0.14, 0.22, -0.02], [0.2, 0.36, -0.07], [0.19, 0.45, -0.15]], 0.058, 0.012);
    let ear = rod(hide, [0.27, 0.04, -0.04], 0.07, [0.42, 0.13, -0.1], 0.015);
    let fang = rod(SNOW, [0.1, -0.17, 0.36], 0.02, [0.1, -0.22, 0.365], 0.006);
    all([
        egg(hide, [0.0; 3], [0.315, 0.29, 0.3]),
        egg(hide, [0.0, -0.12, 0.25], [0.2, 0.105, 0.17]),
        all([horn, ear, fang, ball(INK, [0.06, -0.075, 0.392], 0.016)]).paired(),
    ])
}
