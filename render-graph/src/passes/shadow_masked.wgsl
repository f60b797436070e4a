// A caster with holes where its alpha is low.

struct CasterPoint {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
}

@vertex
fn vertex_main(shape: ShapeVertex, vertex: SurfaceVertex) -> CasterPoint {
    return CasterPoint(
        seen_from_light(shape),
        map_uv(MAP_BASE_COLOR, vertex.uvs),
        vertex_color(shape.world_row, vertex).a,
    );
}

@fragment
fn fragment_main(caster: CasterPoint) {
    if with_base_color_map(vec4f(caster.alpha), caster.uv).a < material.cutoff {
        discard;
    }
}
