//! A tour of the HUD: a bar, a sliding card, a grid, settings, and a scene that fits the room they leave.

use becalm::prelude::*;

const TIPS: [&str; 3] = [
    "A system describes the HUD each frame, and asks what was clicked.",
    "This card slides by itself. The scene is not drawn again for it.",
    "Resize the window: the cube keeps to the room between the bars.",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Open {
    #[default]
    Nothing,
    Levels,
    Settings,
}

#[derive(Default)]
struct Tour {
    open: Open,
    level: u32,
    light: bool,
    zoom: f32,
    name: String,
    notes: String,
    /// The part of the canvas that the HUD leaves free.
    room: Option<Rect>,
}

fn build_scene(mut assets: ResMut<Assets>, mut commands: Commands) {
    let cube = Shape::rounded_cuboid(Vec3::ONE, 0.12).colored(Color::hex(0xff7a6b));
    let turned = Transform::from_rotation(Quat::from_euler(EulerRot::XYZ, 0.5, 0.7, 0.0));
    commands.spawn((turned, ModelRenderer::new(assets.add(Model::from(cube)))));
    commands.spawn((Transform::from_xyz(0.0, 0.0, 5.0), Camera::orthographic(4.0)));
    commands.spawn((Sun::new(vec3(-0.4, -1.0, -0.7)),));
}

fn bars(mut hud: ResMut<Hud>, mut tour: ResMut<Tour>, time: Res<Time>) {
    hud.theme = if tour.light { Theme::light() } else { Theme::dark() };
    let turn = (time.elapsed() / 3.5).floor();
    time.wake_at((turn + 1.0) * 3.5);

    hud.screen("Game").show(|ui| {
        ui.card().flow(Flow::Row).padding(8.0).show(|ui| {
            if ui.icon_button(Icon::GRID, "Levels").clicked() {
                tour.open = Open::Levels;
            }
            ui.heading(format_args!("Level {}", tour.level + 1)).text_size(20.0).grow();
            ui.row().gap(2.0).color(Color::hex(0xff5c7a)).label("Two hearts of three").show(|ui| {
                ui.icon(Icon::HEART);
                ui.icon(Icon::HEART).pulse(Motion::scale(1.3).lasting(0.8), 3);
                ui.icon(Icon::HEART.hollow()).opacity(0.5);
            });
            if ui.icon_button(Icon::SETTINGS, "Settings").clicked() {
                tour.open = Open::Settings;
            }
        });
        tour.room = ui.space().rect();
        let card = ui.card().size(420.0, 104.0).max_width(Percent(100.0)).align_self(Align::Center);
        card.justify(Align::Center).clip().show(|ui| {
            let tip = turn as usize % TIPS.len();
            let slide =
                ui.key(tip).row().gap(12.0).enter(Motion::slide(60.0, 0.0)).exit(Motion::slide(-60.0, 0.0));
            slide.show(|ui| {
                let accent = ui.theme().accent;
                ui.icon(Icon::HINT).size(32.0, 32.0).color(accent);
                ui.text(TIPS[tip]);
            });
        });
    });
}

fn levels(mut hud: ResMut<Hud>, mut tour: ResMut<Tour>) {
    hud.panel("Levels").modal().width(380.0).max_height(460.0).show(|ui| {
        title(ui, "Levels", &mut tour.open);
        ui.progress("Levels won", 0.12);
        ui.list().show(|ui| {
            ui.grid(5).show(|ui| {
                for level in 0..100 {
                    let tile = ui.tile(format_args!("Level {}", level + 1)).aspect(1.0).enabled(level <= 12);
                    let tile = tile.when(level == tour.level, Element::primary).show(|ui| match level {
                        ..=12 => _ = ui.text(level + 1),
                        _ => _ = ui.icon(Icon::LOCK),
                    });
                    if tile.clicked() {
                        (tour.level, tour.open) = (level, Open::Nothing);
                    }
                }
            });
        });
    });
}

fn settings(mut hud: ResMut<Hud>, mut tour: ResMut<Tour>) {
    hud.panel("Settings").modal().width(380.0).show(|ui| {
        title(ui, "Settings", &mut tour.open);
        ui.toggle("Light theme", &mut tour.light);
        ui.slider("Zoom", &mut tour.zoom, -1.0..=1.0);
        ui.divider();
        ui.text_field("Your name", &mut tour.name);
        ui.text_area("Notes", &mut tour.notes, 3);
        ui.caption("Tab moves between the controls.");
        ui.row().show(|ui| {
            if ui.button_with(Icon::RETRY, "Reset").share(1.0).clicked() {
                *tour = Tour { open: Open::Settings, ..Tour::default() };
            }
            if ui.button("Done").primary().share(1.0).clicked() {
                tour.open = Open::Nothing;
            }
        });
    });
}

fn title(ui: &mut Ui, title: &str, open: &mut Open) {
    ui.row().show(|ui| {
        ui.heading(title).grow();
        if ui.icon_button(Icon::CLOSE, "Close").bare().clicked() {
            *open = Open::Nothing;
        }
    });
}

fn fit_scene(tour: Res<Tour>, canvas: Res<Canvas>, mut cameras: Query<(&mut Camera, &mut Transform)>) {
    let Some(room) = tour.room else { return };
    let metres_per_pixel = 3.0 / room.size().min_element().max(1.0) / tour.zoom.exp2();
    let shift = (canvas.size / 2.0 - room.center()) * metres_per_pixel;
    for (camera, transform) in &mut cameras {
        *camera = Camera::orthographic(canvas.size.y * metres_per_pixel);
        transform.translation = vec3(shift.x, -shift.y, 5.0);
    }
}

fn main() -> Result<()> {
    App::new("HUD")
        .init_resource::<Tour>()
        .add_startup_system(build_scene)
        .add_system(bars)
        .add_system(levels.run_if(|tour: Res<Tour>| tour.open == Open::Levels))
        .add_system(settings.run_if(|tour: Res<Tour>| tour.open == Open::Settings))
        .add_system(fit_scene)
        .run()
}
