// Stands where a game's own shader would.

fn load_globals() {}

fn surface(given: Surface) -> Surface {
    return given;
}
