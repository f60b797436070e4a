//! Point at a block to outline it, and tap to build on the face that you hit. A right click takes a block away.
//! Drag to orbit, and pinch or scroll to zoom. Between gestures nothing is drawn.

use becalm::prelude::*;

struct Block;

struct Cube(Handle<Model>);

fn stage(mut assets: ResMut<Assets>, mut commands: Commands) {
    let floor = assets.add(Model::from(Shape::plane(Vec2::splat(11.0)).colored(Color::hex(0x6f8068))));
    commands.spawn((ModelRenderer::new(floor).without_casting(), Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn((Sun::default(),));
    commands.spawn(OrbitCamera::new(Vec3::ZERO, 14.0).with_angles(0.6, 0.6).with_camera(Camera::default()));
    commands.insert_resource(Cube(assets.add(Model::from(Shape::cube(1.0)))));
}

fn build(
    input: Res<Input>,
    picker: Picker,
    blocks: Query<&Block>,
    cube: Res<Cube>,
    mut random: ResMut<Random>,
    mut commands: Commands,
) {
    for tap in input.taps() {
        let Some(hit) = picker.pick_at(tap.position) else { continue };
        if tap.button == MouseButton::Left {
            let color = Color::srgb(random.range(0.5..0.9), random.range(0.3..0.7), 0.3);
            let place = Transform::from_translation((hit.point + hit.normal * 0.5).round());
            commands.spawn((Block, place, ModelRenderer::new(cube.0.clone()).with_tint(color)));
        } else if blocks.contains(hit.entity) {
            commands.despawn(hit.entity);
        }
    }
}

fn outline(
    input: Res<Input>,
    picker: Picker,
    blocks: Query<&Transform, With<Block>>,
    mut gizmos: ResMut<Gizmos>,
) {
    let hit = input.pointer().and_then(|pointer| picker.pick_at(pointer));
    if let Some(block) = hit.and_then(|hit| blocks.find(hit.entity)) {
        gizmos.cuboid(block.with_scale(Vec3::splat(1.02)), Color::WHITE);
    }
}

fn main() -> Result<()> {
    App::new("Picking").expect_resource::<Cube>().add_startup_system(stage).add_system((build, outline)).run()
}
