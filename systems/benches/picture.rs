//! Benchmarks of picture.

fn main() {
    divan::main();
}
