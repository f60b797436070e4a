// A caster that needs nothing but positions.

@vertex
fn vertex_main(vertex: ShapeVertex) -> @builtin(position) vec4f {
    return seen_from_light(vertex);
}
