// Gizmo lines.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct LinePoint {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex_main(@location(0) position: vec3f, @location(1) color: vec4f) -> LinePoint {
    return LinePoint(clip_from_world * vec4f(position, 1.0), color);
}

@fragment
fn fragment_main(at: LinePoint) -> @location(0) vec4f {
    let color = saturate(at.color);
    return vec4f(color.rgb * color.a, color.a);
}
