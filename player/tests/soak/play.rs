//! A game that goes through every act in each lap, in a seeded order.

use std::path::Path;

use becalm::prelude::*;

use crate::acts::{self, Baked, Banner, Fuse, Hand};

/// The resource that counts what has been played.
#[derive(Debug, Default)]
pub struct Progress {
    pub acts: usize,
    pub jobs: usize,
    pub spawned: usize,
}

/// `folder` is for its files, and a lap takes `seconds`.
pub fn app(folder: &Path, seconds: f64, rate: f32) -> App {
    let mut app = App::new("Soak");
    let quality = Quality { cascades: 1, cascade_size: 32, spot_size: 32, msaa: false, ..Quality::default() };
    app.set_options(Options { size: Some([48, 32]), ..Options::default() })
        .set_assets_folder(folder)
        .insert_resource(Quality { max_frame_rate: Some(rate), ..quality })
        .init_resource::<Progress>();
    let world = app.world_mut();
    world.spawn((Camera::default(), Transform::from_xyz(0.0, 5.0, 9.0).looking_at(Vec3::ZERO)));
    world.spawn((Sun::default(),));
    let figure = world.resource_mut::<Assets>().add(mannequin());
    world.insert_resource(figure);

    // The last quarter of a lap is left for jobs and loads to end in.
    let (mut order, beat) = (Vec::from_iter(0..acts::ALL.len()), 0.75 * seconds / acts::ALL.len() as f64);
    let (mut dice, folder) = (Random::new(9), folder.to_owned());
    let mut roots = vec![None; order.len()];
    let direct = move |world: &mut World| -> Result<()> {
        loop {
            let serial = world.resource::<Progress>().acts;
            let (lap, turn) = (serial / order.len(), serial % order.len());
            if world.resource::<Time>().elapsed() < lap as f64 * seconds + (turn + 1) as f64 * beat {
                return Ok(());
            }
            if turn == 0 {
                dice.shuffle(&mut order);
            }
            let root = world.spawn((Name::new(format!("Act {serial:06}")), Transform::IDENTITY));
            if let Some(old) = roots[order[turn]].replace(root) {
                world.despawn(old)?;
            }
            let before = world.entity_count();
            acts::ALL[order[turn]](&mut Hand { world, dice: &mut dice, root, serial, folder: &folder })?;
            let spawned = world.entity_count() - before;
            let progress = world.resource_mut::<Progress>();
            (progress.acts, progress.spawned) = (serial + 1, progress.spawned + spawned + 1);
        }
    };
    app.add_system((direct, burn_fuses, serve_baked, swing_pieces, show_banners)).add_fixed_system(stroll);
    app
}

fn burn_fuses(time: Res<Time>, mut fuses: Query<(Entity, &mut Fuse)>, mut commands: Commands) {
    for (entity, fuse) in &mut fuses {
        if fuse.0.tick(&time) {
            commands.despawn(entity);
        }
    }
}

fn serve_baked(
    mut baked: EventReader<Baked>,
    (mut assets, mut progress): (ResMut<Assets>, ResMut<Progress>),
    mut commands: Commands,
) {
    for Baked(entity, shape) in baked.read() {
        commands.insert(*entity, (ModelRenderer::new(assets.add(Model::from(shape.clone()))),));
        progress.jobs += 1;
    }
}

fn swing_pieces(time: Res<Time>, mut towers: Query<&mut Pieces>, mut gizmos: ResMut<Gizmos>) {
    let turn = Quat::from_rotation_y(time.elapsed() as f32);
    for pieces in &mut towers {
        pieces.piece("Top").set_rotation(Space::Model, turn);
        gizmos.line(Vec3::ZERO, turn * Vec3::X, Color::WHITE);
    }
}

fn stroll(time: Res<Time>, mut walkers: Query<&mut Transform, With<Interpolated>>) {
    walkers.iter_mut().for_each(|walker| walker.translation.x = time.elapsed().sin() as f32);
}

fn show_banners(mut hud: ResMut<Hud>, banners: Query<&Banner>) {
    for Banner { title, image } in &banners {
        hud.panel(title).show(|ui| {
            ui.text(title).rect();
            ui.image(image);
            for row in 0..4 {
                ui.key(row).row().show(|ui| {
                    ui.button("Go");
                    ui.text_field("Name", &mut String::new());
                    ui.text_area("Notes", &mut String::new(), 2);
                });
            }
        });
    }
}
