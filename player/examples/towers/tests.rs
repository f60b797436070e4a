use std::assert_matches;

use becalm::Harness;
use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::render::Picture;

use crate::{Design, towers};

/// Seconds into the show at which the turrets are being built, stand, and fly apart.
const MOMENTS: [f64; 3] = [1.0, 2.45, 3.7];

fn app() -> App {
    let mut app = App::new("Towers");
    app.add_plugin(towers);
    app.world_mut().resource_mut::<Quality>().cascade_size = 256;
    app
}

fn on_gpu() -> Option<Harness> {
    Harness::new(&mut app()).map_or_else(|error| skip(&format!("no GPU: {error:#}")), Some)
}

/// Reaches a moment in one frame, and holds it.
fn jump_to(game: &mut Harness, seconds: f64) -> Result<()> {
    let time = game.world_mut().resource_mut::<Time>();
    time.resume();
    time.set_scale((seconds - time.elapsed()) * 60.0);
    game.step()?.world_mut().resource_mut::<Time>().pause();
    Ok(())
}

/// Each piece that is shown: its turret, its index, and where it is in the world.
fn pieces(game: &mut Harness) -> Result<Vec<(Entity, usize, Affine3A)>> {
    game.world_mut().run(|joints: Joints, turrets: Query<(Entity, &Pieces)>| -> Result<_> {
        let mut all = Vec::new();
        for (turret, pieces) in &turrets {
            for index in (0..joints.piece_count(turret)?).filter(|&index| !pieces.get(index).is_hidden()) {
                all.push((turret, index, joints.in_world(turret, index)?));
            }
        }
        Ok(all)
    })?
}

/// The picture with every piece as an entity and a mesh of its own.
fn picture_of_separate_meshes(game: &mut Harness) -> Result<Picture> {
    let (pieces, mut copies) = (pieces(game)?, Vec::new());
    let world = game.world_mut();
    for &(turret, index, place) in &pieces {
        let model = Model::from(world.resource::<Design>().0.parts[index].shape.clone());
        let model = world.resource_mut::<Assets>().add(model);
        let boned = world.get_mut::<ModelRenderer>(turret)?;
        boned.enabled = false;
        let renderer = ModelRenderer::new(model).with_tint(boned.tint);
        copies.push(world.spawn((Transform::from(place), renderer)));
    }
    let picture = game.step()?.screenshot()?;
    assert!(game.report().draws.main > Some(pieces.len() as u32));
    for ((turret, ..), copy) in pieces.into_iter().zip(copies) {
        game.world_mut().despawn(copy)?;
        game.world_mut().get_mut::<ModelRenderer>(turret)?.enabled = true;
    }
    Ok(picture)
}

fn differing_pixels(a: &Picture, b: &Picture) -> usize {
    let pixels = a.rgba.chunks(4).zip(b.rgba.chunks(4));
    pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 4)).count()
}

#[test]
fn a_pass_takes_at_most_five_draws() -> Result<()> {
    let Some(mut game) = on_gpu() else { return Ok(()) };
    // With one cascade, the shadow draws are that cascade's.
    game.world_mut().resource_mut::<Quality>().cascades = 1;
    game.steps(2)?;
    for moment in MOMENTS {
        jump_to(&mut game, moment)?;
        let draws = game.report().draws;
        assert_matches!((draws.main, draws.shadow), (Some(1..=5), Some(1..=5)), "{draws:?} at {moment} s");
    }
    Ok(())
}

#[test]
fn the_picture_is_that_of_separate_meshes() -> Result<()> {
    let Some(mut game) = on_gpu() else { return Ok(()) };
    // A whole turret and a lone piece would be simplified differently.
    game.world_mut().resource_mut::<Quality>().detail_error = 0.0;
    let mut earlier = game.steps(2)?.screenshot()?;
    for moment in MOMENTS {
        jump_to(&mut game, moment)?;
        let boned = game.screenshot()?;
        assert!(differing_pixels(&boned, &earlier) > 500, "nothing moved by {moment} s");
        let differing = differing_pixels(&boned, &picture_of_separate_meshes(&mut game)?);
        assert!(differing <= 20, "{differing} pixels differ at {moment} s");
        earlier = boned;
    }
    assert_eq!(pieces(&mut game)?.len(), 75);
    Ok(())
}

#[test]
fn the_pieces_come_to_rest_on_the_ground_until_a_tap() -> Result<()> {
    let mut game = Harness::without_gpu(&mut app())?;
    game.run_for(4.0)?;
    assert!(pieces(&mut game)?.iter().any(|(.., place)| place.translation.y > 3.0));
    game.settle(5.0)?;
    let pieces = pieces(&mut game)?;
    assert_eq!(pieces.len(), 75);
    assert!(pieces.iter().all(|(.., place)| (0.05..0.45).contains(&place.translation.y)));
    assert_eq!(game.run_for(10.0)?.drawn, 0);
    assert!(game.tap(vec2(160.0, 90.0)).run_for(0.5)?.drawn > 20);
    Ok(())
}
