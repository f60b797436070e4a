//! Whole frames of the picture systems. Each takes the number of things, and the number of threads.

use becalm_ecs::prelude::*;
use becalm_systems::picture;
use becalm_systems::prelude::*;
use divan::Bencher;

fn main() {
    divan::main();
}

#[derive(Clone, Copy, Debug)]
struct Size(usize, usize);

const SIZES: [Size; 4] = [Size(1_000, 1), Size(10_000, 1), Size(100_000, 1), Size(100_000, 2)];

struct Moves;

fn bob(time: Res<Time>, mut things: Query<&mut Transform, With<Moves>>) {
    let height = time.elapsed().sin() as f32 * 0.1;
    things.par_for_each(|transform| transform.translation.y = height);
}

/// Props two metres apart under a sun, all in view of a camera.
struct Field {
    world: World,
    schedule: Schedule,
    threads: Threads,
    camera: Entity,
    props: Vec<Entity>,
}

impl Field {
    fn new(Size(count, threads): Size) -> Self {
        let (mut world, schedule) =
            Blueprint::new().add_plugin(picture::plugin).add_system(bob).build().unwrap();
        let side = count.isqrt() + 1;
        let reach = side as f32;
        let eye = Transform::from_xyz(0.0, 2.0 * reach, 3.0 * reach).looking_at(Vec3::ZERO);
        let mount = world.spawn((Transform::IDENTITY,));
        world.spawn_child(mount, (Camera::default(), eye)).unwrap();
        world.spawn((Sun::default(),));
        world.resource_mut::<Quality>().shadow_distance = 5.0 * reach;
        let ball = world.resource_mut::<Assets>().add(Model::from(Shape::sphere(0.5)));
        let props = (0..count).map(|index| {
            let at = vec3((index % side) as f32, 0.0, (index / side) as f32) * 2.0 - vec3(reach, 0.0, reach);
            world.spawn((ModelRenderer::new(ball.clone()), Transform::from_translation(at)))
        });
        let props = props.collect();
        Self { world, schedule, threads: Threads::new(threads), camera: mount, props }
    }

    fn set_moving(&mut self, entity: Entity) {
        self.world.insert(entity, (Moves,)).unwrap();
    }

    fn step(&mut self) {
        self.world.resource_mut::<Time>().advance(1.0 / 60.0);
        self.schedule.run(&mut self.world, &self.threads).unwrap();
    }

    /// Times frames, each after `edit`, once the executor has learnt what they cost.
    fn bench(mut self, bencher: Bencher, mut edit: impl FnMut(&mut Self)) {
        let mut frame = || {
            edit(&mut self);
            self.step();
        };
        (0..20).for_each(|_| frame());
        bencher.bench_local(frame);
    }
}

#[divan::bench(args = [Size(100, 1), Size(100_000, 1), Size(100_000, 2)])]
fn nothing_moves(bencher: Bencher, size: Size) {
    Field::new(size).bench(bencher, |_| {});
}

#[divan::bench(args = SIZES)]
fn one_prop_moves(bencher: Bencher, size: Size) {
    let mut field = Field::new(size);
    field.set_moving(field.props[size.0 / 2]);
    field.bench(bencher, |_| {});
}

#[divan::bench(args = SIZES)]
fn every_prop_moves(bencher: Bencher, size: Size) {
    let mut field = Field::new(size);
    field.props.clone().into_iter().for_each(|prop| field.set_moving(prop));
    field.bench(bencher, |_| {});
}

#[divan::bench(args = SIZES)]
fn the_camera_moves(bencher: Bencher, size: Size) {
    let mut field = Field::new(size);
    field.set_moving(field.camera);
    field.bench(bencher, |_| {});
}

#[divan::bench(args = SIZES)]
fn one_parent_carries_all(bencher: Bencher, size: Size) {
    let mut field = Field::new(size);
    let root = field.world.spawn((Transform::IDENTITY, Moves));
    field.props.iter().for_each(|prop| field.world.set_parent(*prop, root).unwrap());
    field.bench(bencher, |_| {});
}

#[divan::bench(args = SIZES)]
fn one_chain_carries_all(bencher: Bencher, size: Size) {
    let mut field = Field::new(size);
    for pair in field.props.windows(2).rev() {
        let [from, to] = [0, 1].map(|index| field.world.get::<Transform>(pair[index]).unwrap().translation);
        field.world.get_mut::<Transform>(pair[1]).unwrap().translation = to - from;
        field.world.set_parent(pair[1], pair[0]).unwrap();
    }
    field.set_moving(field.props[0]);
    field.bench(bencher, |_| {});
}

#[divan::bench(args = SIZES)]
fn a_hundred_are_replaced(bencher: Bencher, size: Size) {
    let mut oldest = (0..size.0).cycle();
    Field::new(size).bench(bencher, |Field { world, props, .. }| {
        for index in oldest.by_ref().take(100) {
            let renderer = world.get::<ModelRenderer>(props[index]).unwrap().clone();
            let transform = *world.get::<Transform>(props[index]).unwrap();
            world.despawn(props[index]).unwrap();
            props[index] = world.spawn((renderer, transform));
        }
    });
}
