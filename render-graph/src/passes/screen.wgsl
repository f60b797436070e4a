// One triangle that covers the target, at the far plane.

struct ScreenPoint {
    @builtin(position) pixel: vec4f,
    // From (0, 0) at the top left to (1, 1).
    @location(0) uv: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> ScreenPoint {
    let uv = vec2f(f32(corner & 2u), f32((corner << 1u) & 2u));
    return ScreenPoint(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

