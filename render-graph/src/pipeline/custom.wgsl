// What comes before every custom shader. The words in capitals are filled in by program.rs.

// Browsers refuse derivatives under a branch, and native back ends do not. This makes them agree.
diagnostic(off, derivative_uniformity);

@group(GROUP) @binding(0) var<uniform> global_values: array<vec4f, COUNT>;
var<private> globals: Globals;

fn load_globals() {
    LOADS;
}

// Linear light from a colour as CSS writes it: `from_hex(0xff8800)`.
fn from_hex(rgb: u32) -> vec3f {
    let encoded = vec3f((vec3u(rgb) >> vec3u(16u, 8u, 0u)) & vec3u(255u)) / 255.0;
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

