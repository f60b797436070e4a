// Places a vertex: world × Σ weight × pose row × (position + Σ morph weight × delta).

const ROWS_A_LINE = 512u;
const EXTRAS_WIDTH = 2048u;
const LOOK_RECEIVES_SHADOWS = 1u;
const LOOK_HIDES_PARTS = 2u;
const OFF_SCREEN = vec4f(2.0, 2.0, 2.0, 1.0);

// Describes `mesh_texels`: each vertex's sets of weights past the fourth, then two texels for each morph delta.
struct MeshExtras {
    vertices: u32,
    more_sets: u32,
    morph_targets: u32,
    first_weight: u32,
}

@group(0) @binding(1) var transform_table: texture_2d<u32>;
@group(1) @binding(0) var<uniform> mesh_extras: MeshExtras;
@group(1) @binding(1) var mesh_texels: texture_2d<u32>;

struct ShapeVertex {
    @builtin(vertex_index) index: u32,
    @location(0) world_row: u32,
    @location(1) position: vec3f,
    @location(2) part: u32,
    @location(3) rows: vec4u,
    @location(4) weights: vec4f,
}

// The top three rows of a matrix.
struct AffineRows {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

struct PlacedVertex {
    position: vec3f,
    pose: AffineRows,
    world: AffineRows,
    // What morphs add to the normal.
    normal_change: vec3f,
    flags: u32,
    is_hidden: bool,
}

fn table_texel(row: u32, column: u32) -> vec4u {
    return textureLoad(transform_table, vec2u((row % ROWS_A_LINE) * 3u + column, row / ROWS_A_LINE), 0);
}

// One of the words that start at `row`, twelve to a row.
fn table_word(row: u32, word: u32) -> u32 {
    return table_texel(row + word / 12u, (word % 12u) / 4u)[word % 4u];
}

fn table_affine(row: u32) -> AffineRows {
    return AffineRows(
        bitcast<vec4f>(table_texel(row, 0u)),
        bitcast<vec4f>(table_texel(row, 1u)),
        bitcast<vec4f>(table_texel(row, 2u)),
    );
}

fn instance_tint(world_row: u32) -> vec4f {
    return bitcast<vec4f>(table_texel(world_row + 1u, 0u));
}

fn instance_values(world_row: u32) -> vec4f {
    return bitcast<vec4f>(table_texel(world_row + 1u, 1u));
}

fn mesh_texel(index: u32) -> vec4u {
    return textureLoad(mesh_texels, vec2u(index % EXTRAS_WIDTH, index / EXTRAS_WIDTH), 0);
}

fn apply_affine(affine: AffineRows, v: vec4f) -> vec3f {
    return vec3f(dot(affine.x, v), dot(affine.y, v), dot(affine.z, v));
}

fn add_influence(sum: AffineRows, row: u32, weight: f32) -> AffineRows {
    let affine = table_affine(row);
    return AffineRows(sum.x + affine.x * weight, sum.y + affine.y * weight, sum.z + affine.z * weight);
}

// Weights come heaviest first, so a rigid piece reads one row.
fn add_influences(before: AffineRows, rows: vec4u, weights: vec4f) -> AffineRows {
    var sum = add_influence(before, rows.x, weights.x);
    if weights.y > 0.0 {
        sum = add_influence(sum, rows.y, weights.y);
        if weights.z > 0.0 {
            sum = add_influence(add_influence(sum, rows.z, weights.z), rows.w, weights.w);
        }
    }
    return sum;
}

fn place_vertex(vertex: ShapeVertex) -> PlacedVertex {
    // Flags, then the first row of the pose, of the morph weights and of the part mask.
    let look = table_texel(vertex.world_row + 1u, 2u);
    var placed: PlacedVertex;
    placed.flags = look.x;
    if (look.x & LOOK_HIDES_PARTS) != 0u {
        placed.is_hidden = ((table_word(look.w, vertex.part / 32u) >> (vertex.part % 32u)) & 1u) != 0u;
    }

    var position = vertex.position;
    placed.pose = add_influences(AffineRows(), vertex.rows + look.y, vertex.weights);
    if mesh_extras.vertices > 0u {
        for (var more = 0u; more < mesh_extras.more_sets; more++) {
            let texel = mesh_texel(vertex.index * mesh_extras.more_sets + more);
            let rows = (texel.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
            let weights = (texel.zzww >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
            placed.pose = add_influences(placed.pose, rows + look.y, vec4f(weights) / 65535.0);
        }
        for (var morph = 0u; morph < mesh_extras.morph_targets; morph++) {
            let weight = bitcast<f32>(table_word(look.z, mesh_extras.first_weight + morph));
            if weight != 0.0 {
                let at = mesh_extras.vertices * (mesh_extras.more_sets + morph * 2u) + vertex.index * 2u;
                position += weight * bitcast<vec4f>(mesh_texel(at)).xyz;
                placed.normal_change += weight * bitcast<vec4f>(mesh_texel(at + 1u)).xyz;
            }
        }
    }

    placed.world = table_affine(vertex.world_row);
    placed.position = apply_affine(placed.world, vec4f(apply_affine(placed.pose, vec4f(position, 1.0)), 1.0));
    return placed;
}

