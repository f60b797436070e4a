// Depth from a light. shadow_solid.wgsl or shadow_masked.wgsl follows.

struct LightView {
    clip_from_world: mat4x4f,
    // In `x`, the greatest depth. What is nearer to the sun than a cascade reaches is pressed flat there.
    nearest: vec4f,
}

@group(0) @binding(0) var<uniform> light_view: LightView;

fn seen_from_light(vertex: ShapeVertex) -> vec4f {
    let placed = place_vertex(vertex);
    let clip = light_view.clip_from_world * vec4f(placed.position, 1.0);
    return select(vec4f(clip.xy, min(clip.z, light_view.nearest.x), clip.w), OFF_SCREEN, placed.is_hidden);
}

