//! Benchmarks of animation.

fn main() {
    divan::main();
}
