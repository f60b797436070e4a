//! Reading, compiling and combining models, and making textures, each at a usual size and at ten times that.

use becalm_profiling::test_data::shared;
use becalm_systems::asset::{Asset, File};
use becalm_systems::model::combine;
use becalm_systems::model::source::{Primitive, Source};
use becalm_systems::prelude::*;
use divan::Bencher;

const FILES: [&str; 4] =
    ["Fox/Fox", "Knight/Knight", "Knight-variants/Knight-meshopt", "Knight-variants/Knight-draco"];

fn main() {
    divan::main();
}

fn decode<T: Asset>(glb: &[u8]) -> T {
    File::new("bench.glb", glb).decode(std::fs::read).unwrap()
}

fn bench_file<T: Asset>(bencher: Bencher, name: &str) {
    let Some(path) = shared(&format!("models/{name}.glb")) else { return };
    let glb = std::fs::read(path).unwrap();
    bencher.bench_local(|| decode::<T>(&glb));
}

#[divan::bench(args = FILES, sample_count = 10)]
fn read(bencher: Bencher, name: &str) {
    bench_file::<Source>(bencher, name);
}

#[divan::bench(args = FILES, sample_count = 10)]
fn read_and_compile(bencher: Bencher, name: &str) {
    bench_file::<Model>(bencher, name);
}

#[divan::bench(sample_count = 10)]
fn build_mannequin() -> Model {
    mannequin()
}

/// Rolling hills: one dense mesh, where levels of detail are most of the work.
#[divan::bench(args = [50_000, 500_000], sample_count = 3)]
fn compile_triangles(bencher: Bencher, triangles: u32) {
    let side = (triangles / 2).isqrt() + 1;
    let mut hills = Primitive::default();
    for vertex in 0..side * side {
        let at = UVec2::new(vertex % side, vertex / side).as_vec2() * 100.0 / side as f32;
        hills.positions.push(vec3(at.x, (at.x * 0.3).sin() * (at.y * 0.2).cos() * 5.0, at.y));
        if at.min_element() > 0.0 {
            hills.indices.extend([side + 1, 1, 0, side + 1, 0, side].map(|back| vertex - back));
        }
    }
    bencher.with_inputs(|| Shape::from(hills.clone())).bench_local_values(Model::from);
}

fn bricks(count: u32) -> Source {
    let mut builder = ModelBuilder::new("Wall");
    for index in 0..count {
        let at = vec3((index % 100) as f32, (index / 100) as f32, 0.0);
        let brick = builder.joint(format!("Brick {index}"), None, at);
        builder.add(brick, Shape::cube(0.9).at(at));
    }
    builder.into_source()
}

#[divan::bench(args = [1_000, 10_000], sample_count = 5)]
fn combine_pieces(bencher: Bencher, count: u32) {
    let sources = [bricks(count)];
    bencher.bench_local(|| combine(&sources).unwrap());
}

#[divan::bench(args = [1_000, 10_000], sample_count = 5)]
fn load_pieces(bencher: Bencher, count: u32) {
    let glb = combine(&[bricks(count)]).unwrap().glb;
    bencher.bench_local(|| decode::<Model>(&glb));
}

#[divan::bench(args = [1_000, 10_000], sample_count = 5)]
fn compile_level(bencher: Bencher, nodes: u32) {
    bencher.with_inputs(|| bricks(nodes)).bench_local_values(|source| Level::compile(source).unwrap());
}

#[divan::bench(args = [1024, 3240], sample_count = 5)]
fn mip_levels(bencher: Bencher, side: u32) {
    let mut rng = fastrand::Rng::with_seed(0);
    let noise: Vec<u8> = (0..side * side * 4).map(|_| rng.u8(..)).collect();
    bencher
        .with_inputs(|| noise.clone())
        .bench_local_values(|noise| Texture::from_rgba([side; 2], noise).unwrap());
}
