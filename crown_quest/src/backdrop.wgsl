// A royal banner: a field of diamonds under slow rays of light.

struct Globals {
    // The backdrop's own clock, which the game slows to a stop.
    drift: f32,
}

fn backdrop(at: Backdrop) -> vec3f {
    let place = (at.uv - vec2f(0.5, 0.45)) * at.size / max(at.size.x, at.size.y);
    let far = length(place);
    let field = mix(vec3f(0.150, 0.065, 0.360), vec3f(0.022, 0.012, 0.085), smoothstep(0.0, 0.68, far));

    let cloth = (place + globals.drift * vec2f(0.012, -0.02)) * vec2f(11.0, 7.5);
    let corner = abs(fract(cloth) - 0.5);
    let diamonds = smoothstep(0.49, 0.51, corner.x + corner.y) * smoothstep(0.1, 0.55, far);

    let ray = smoothstep(-0.25, 0.25, sin(atan2(place.y, place.x + 1e-6) * 14.0 + globals.drift * 1.2));
    let rays = ray * smoothstep(0.02, 0.2, far) * (1.0 - smoothstep(0.15, 0.55, far));
    return field * (1.0 + 0.2 * diamonds + 0.16 * rays);
}
