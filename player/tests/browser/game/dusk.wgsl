fn backdrop(at: Backdrop) -> vec3f {
    return select(from_hex(0x203060), from_hex(0x804020), at.uv.x > 0.5 && at.uv.y < 0.5);
}
