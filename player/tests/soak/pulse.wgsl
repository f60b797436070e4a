fn surface(given: Surface) -> Surface {
    var out = given;
    out.emissive = vec3f(fract(globals.time * 1.000000));
    return out;
}
