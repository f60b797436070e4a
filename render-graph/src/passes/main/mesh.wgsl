// Models. The switches come from mesh.rs, and `surface` from the game or from no_shader.wgsl.

struct MeshPoint {
    @builtin(position) clip: vec4f,
    // In `w`, 1 if shadows fall on it.
    @location(0) position: vec4f,
    @location(1) normal: vec3f,
    // Taken inside the triangle: past the edge of a tiny one it would overshoot, and sparkle.
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) base_uv: vec2f,
    // Read only with DETAIL_MAPS or CUSTOM_SHADER, and otherwise dropped by the driver.
    @location(4) uvs: vec4f,
    @location(5) tangent: vec4f,
    @location(6) rest_position: vec3f,
    @location(7) @interpolate(flat) values: vec4f,
}

// Zero stays zero.
fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

// By the inverse transpose, but for its length. `w` is multiplied by -1 if the matrix mirrors.
fn transform_normal(affine: AffineRows, normal: vec4f) -> vec4f {
    let first = cross(affine.y.xyz, affine.z.xyz);
    let cofactors = vec4f(
        dot(first, normal.xyz),
        dot(cross(affine.z.xyz, affine.x.xyz), normal.xyz),
        dot(cross(affine.x.xyz, affine.y.xyz), normal.xyz),
        normal.w,
    );
    return select(cofactors, -cofactors, dot(first, affine.x.xyz) < 0.0);
}

@vertex
fn vertex_main(shape: ShapeVertex, vertex: SurfaceVertex) -> MeshPoint {
    let placed = place_vertex(shape);
    let normal = transform_normal(placed.pose, vec4f(vertex.normal.xyz + placed.normal_change, 1.0));
    // The mesh's handedness already allows for a pose row that mirrors.
    let turned = transform_normal(placed.world, vec4f(normal.xyz, vertex.tangent.w));

    var out: MeshPoint;
    out.clip = select(scene_numbers.clip_from_world * vec4f(placed.position, 1.0), OFF_SCREEN, placed.is_hidden);
    out.position = vec4f(placed.position, f32(placed.flags & LOOK_RECEIVES_SHADOWS));
    out.normal = unit_or_zero(turned.xyz);
    out.color = vertex_color(shape.world_row, vertex);
    out.base_uv = map_uv(MAP_BASE_COLOR, vertex.uvs);
    if DETAIL_MAPS || CUSTOM_SHADER {
        out.uvs = vertex.uvs;
    }
    if DETAIL_MAPS {
        let posed = apply_affine(placed.pose, vec4f(vertex.tangent.xyz, 0.0));
        out.tangent = vec4f(unit_or_zero(apply_affine(placed.world, vec4f(posed, 0.0))), turned.w);
    }
    if CUSTOM_SHADER {
        out.rest_position = shape.position;
        out.values = instance_values(shape.world_row);
    }
    return out;
}

// `normal` is that of the front face.
fn mapped_normal(at: MeshPoint, normal: vec3f) -> vec3f {
    let uv = map_uv(MAP_NORMAL, at.uvs);
    let bent = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;

    // Without tangents, the way that the coordinates run on screen gives them. Up in the map is against v.
    let across = vec2f(dpdx(uv.x), dpdy(uv.x));
    let down = vec2f(dpdx(uv.y), dpdy(uv.y));
    let steps = mat2x3f(dpdx(at.position.xyz), dpdy(at.position.xyz)) * sign(across.x * down.y - across.y * down.x);
    var tangent = steps * vec2f(down.y, -down.x);
    var handedness = dot(cross(normal, tangent), steps * vec2f(across.y, -across.x));
    if at.tangent.w != 0.0 {
        tangent = at.tangent.xyz;
        handedness = at.tangent.w;
    }
    tangent = unit_or_zero(tangent - normal * dot(normal, tangent));
    let slope = tangent * bent.x + cross(normal, tangent) * select(bent.y, -bent.y, handedness < 0.0);
    return unit_or_zero(slope * material.normal_scale + normal * bent.z);
}

// `side` is -1 on a back face.
fn with_detail_maps(plain: Surface, at: MeshPoint, side: f32) -> Surface {
    var out = plain;
    if has_map(MAP_METALLIC_ROUGHNESS) {
        let uv = map_uv(MAP_METALLIC_ROUGHNESS, at.uvs);
        let texel = textureSample(metallic_roughness_map, metallic_roughness_sampler, uv);
        out.roughness *= texel.g;
        out.metallic *= texel.b;
    }
    if has_map(MAP_NORMAL) {
        out.normal = mapped_normal(at, plain.normal * side) * side;
    }
    if has_map(MAP_OCCLUSION) {
        let texel = textureSample(occlusion_map, occlusion_sampler, map_uv(MAP_OCCLUSION, at.uvs));
        out.occlusion = mix(1.0, texel.r, material.occlusion_strength);
    }
    if has_map(MAP_EMISSIVE) {
        out.emissive *= textureSample(emissive_map, emissive_sampler, map_uv(MAP_EMISSIVE, at.uvs)).rgb;
    }
    return out;
}

@fragment
fn fragment_main(at: MeshPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let position = at.position.xyz;
    let to_eye = normalize(scene_numbers.eye.xyz - position * scene_numbers.eye.w);
    let side = select(1.0, -1.0, DOUBLE_SIDED && !is_front);
    let has_normal = dot(at.normal, at.normal) > 1e-12;
    let facet = cross(dpdx(position), dpdy(position));
    let face = unit_or_zero(select(facet * sign(dot(facet, to_eye)), at.normal * side, has_normal));

    var shaded = Surface(
        with_base_color_map(at.color, at.base_uv),
        material.emissive,
        material.metallic,
        material.roughness,
        1.0,
        face,
        position,
        at.rest_position,
        to_eye,
        at.uvs.xy,
        at.values,
    );
    if DETAIL_MAPS {
        shaded = with_detail_maps(shaded, at, side);
    }
    if CUSTOM_SHADER {
        load_globals();
        shaded = surface(shaded);
        shaded.normal = unit_or_zero(shaded.normal);
    }
    if ALPHA_MASKED && shaded.color.a < material.cutoff {
        discard;
    }

    // Lines and points without normals have no face to light.
    var light = shaded.color.rgb;
    if material.unlit == 0u && (HAS_FACES || has_normal) {
        light = light_surface(shaded, face, at.position.w > 0.5);
    }
    let alpha = select(1.0, saturate(shaded.color.a), ALPHA_BLENDED);
    return through_fog(vec4f((light + shaded.emissive) * alpha, alpha), position);
}

