// A sky that differs from pixel to pixel. `backdrop` comes from the game or from sky_gradient.wgsl.

// What a backdrop is given.
struct Backdrop {
    // From (0, 0) at the top left to (1, 1).
    uv: vec2f,
    // The picture's width and height, in pixels.
    size: vec2f,
    // The line of sight in the world; unit length.
    direction: vec3f,
}

@fragment
fn fragment_main(at: ScreenPoint) -> @location(0) vec4f {
    let slope = (at.uv * 2.0 - 1.0) * scene_numbers.lens.xy;
    let sight = scene_numbers.right.xyz * slope.x - scene_numbers.up.xyz * slope.y - scene_numbers.back.xyz;
    load_globals();
    let light = backdrop(Backdrop(at.uv, scene_numbers.lens.zw, normalize(sight)));
    return vec4f(clamp(light, vec3f(0.0), MOST_LIGHT), 1.0);
}

