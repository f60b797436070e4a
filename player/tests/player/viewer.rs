use becalm::Harness;
use becalm::prelude::*;
use becalm::viewer::{self, Crowd};

#[test]
fn a_crowd_fills_a_wide_or_a_tall_canvas_with_every_copy_in_view() {
    for (count, size) in [(100, [1280, 720]), (1000, [300, 900])] {
        let mut game = Harness::without_gpu(
            App::new("Viewer")
                .set_options(Options { size: Some(size), ..Options::default() })
                .insert_resource(Crowd { count, ..Crowd::default() })
                .add_plugin(viewer::plugin),
        )
        .unwrap();
        let view = *game.step().unwrap().resource::<Viewpoint>();
        let copies = game.world().iter::<(&Transform, &Animator)>().map(|(place, _)| place.translation);
        let ends = copies.flat_map(|foot| [foot, foot + Vec3::Y * 1.8]);
        let offsets =
            ends.map(|end| (view.world_to_screen(end).unwrap() / view.size() - 0.5).abs().max_element());
        let farthest = offsets.fold(0.0, f32::max);
        assert!((0.38..0.5).contains(&farthest), "{count} copies reach {farthest} from the middle");
    }
}

#[test]
fn no_copy_in_two_rows_is_hidden_from_the_chest_up() {
    for count in 3..=6 {
        let mut app = App::new("Viewer");
        app.insert_resource(Crowd { count, ..Crowd::default() }).add_plugin(viewer::plugin);
        let mut game = Harness::without_gpu(&mut app).unwrap();
        let world = game.step().unwrap().world();
        let eye = world.iter::<(&Transform, &Camera)>().next().unwrap().0.translation;
        let feet: Vec<_> = world.iter::<(&Transform, &Animator)>().map(|(at, _)| at.translation).collect();
        for (back, front) in feet.iter().flat_map(|back| feet.iter().map(move |front| (back, front))) {
            let chest = *back + Vec3::Y * 1.1;
            let passing = chest.lerp(eye, (front.z - back.z) / (eye.z - back.z));
            let is_hidden = front.z > back.z && passing.y < 1.8 && (passing.x - front.x).abs() < 0.5;
            assert!(!is_hidden, "of {count}, the one at {back} is behind the one at {front}");
        }
    }
}
