//! Benchmarks of loading.

fn main() {
    divan::main();
}
