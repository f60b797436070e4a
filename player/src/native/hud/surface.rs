//! The HUD laid out and drawn by egui, with or without a window.

use std::sync::Arc;
use std::time::Duration;

use becalm_render_graph::Gpu;
use egui::epaint::ClippedShape;
use egui::{PlatformOutput, RawInput, ViewportId};

use super::controls;
use super::document::{Document, Surroundings};
use super::fonts::Fonts;
use super::gpu::Triangles;
use super::pass::{Pass, Reach};
use super::pictures::Pictures;
use crate::hud::{Command, Image, Reply};

/// The HUD with no window: it takes the game's commands, and can be painted over a picture.
pub struct Surface {
    pub(super) context: egui::Context,
    pub(super) reach: Reach,
    pub(super) reduced_motion: bool,
    /// What the next pass starts with. Motions start when they are first drawn.
    pending: Vec<Command>,
    document: Document,
    fonts: Fonts,
    pictures: Pictures,
    shapes: Vec<ClippedShape>,
    triangles: Triangles,
    /// The logical size and pixel ratio of the last headless pass.
    canvas: (glam::Vec2, f32),
}

/// What a pass leaves for a window to do.
pub(super) struct Outcome {
    pub looks_different: bool,
    pub again_in: Duration,
    pub platform: PlatformOutput,
}

impl Surface {
    /// An empty one, which costs nothing until the game describes a HUD.
    pub fn new() -> Self {
        let context = egui::Context::default();
        context.add_font_provider(Arc::new(Fonts::fallback));
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.input_options.max_click_duration = f64::INFINITY;
        });
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            // A point is the HUD's or the scene's, never both.
            style.interaction.interact_radius = 0.0;
            style.visuals.text_cursor.blink = false;
        });
        Self {
            context,
            reach: Reach::default(),
            reduced_motion: false,
            pending: Vec::new(),
            document: Document::default(),
            fonts: Fonts::default(),
            pictures: Pictures::default(),
            shapes: Vec::new(),
            triangles: Triangles::default(),
            canvas: Default::default(),
        }
    }

    /// Takes a command, for the next update.
    pub fn apply(&mut self, command: Command) {
        self.pending.push(command);
    }

    /// Lays out and draws with every motion at its end, unless nothing has changed.
    pub fn update_headless(&mut self, size: glam::Vec2, pixel_ratio: f32, mut emit: impl FnMut(Reply)) {
        let resized = std::mem::replace(&mut self.canvas, (size, pixel_ratio)) != (size, pixel_ratio);
        if !self.pending.is_empty() || resized && !self.is_unused() {
            let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.to_array().into()));
            let mut input = RawInput { screen_rect, ..RawInput::default() };
            input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(pixel_ratio);
            self.reduced_motion = true;
            self.run(input, &mut emit);
        }
    }

    /// Uploads the last update, to be drawn over `target`.
    pub fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture) {
        self.triangles.prepare(gpu, target);
    }

    /// Draws what was prepared.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        self.triangles.draw(pass);
    }

    /// Whether the game has never described a HUD.
    pub(super) fn is_unused(&self) -> bool {
        self.pending.is_empty() && self.document.root().is_none()
    }

    pub(super) fn run(&mut self, mut input: RawInput, emit: &mut dyn FnMut(Reply)) -> Outcome {
        becalm_profiling::scope!("hud");
        let now = input.time.filter(|_| !self.reduced_motion);
        input.max_texture_side = Some(Image::MAX_SIDE as usize);
        std::mem::take(&mut self.pending).into_iter().for_each(|command| self.carry_out(command, now));
        self.fonts.install(&self.context);
        self.pictures.trim();

        let Self { context, document, fonts, pictures, reach, .. } = self;
        let mut output = context.run_ui(input, |ui| {
            let Some(root) = document.root() else { return };
            document.lay_out(
                context.viewport_rect().size(),
                &Surroundings { context, fonts, pictures, now },
                emit,
            );
            let now = now.unwrap_or(f64::INFINITY);
            let pass = Pass {
                ui,
                document,
                fonts,
                pictures,
                emit,
                now,
                reach: Reach::default(),
                newly_focused: None,
            };
            *reach = pass.run(root);
        });

        document.discarded.drain(..).for_each(|item| controls::forget(&item, context));

        let looks_different = output.shapes != self.shapes || !output.textures_delta.is_empty();
        self.triangles.update_textures(std::mem::take(&mut output.textures_delta));
        if looks_different {
            self.shapes.clone_from(&output.shapes);
            self.triangles.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
            self.triangles.pixel_ratio = output.pixels_per_point;
        }
        let again_in =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        Outcome { looks_different, again_in, platform: output.platform_output }
    }

    fn carry_out(&mut self, command: Command, now: Option<f64>) {
        match command {
            Command::Patch { set, remove } => return self.document.patch(set, &remove, now),
            Command::Image { id, size, pixels } => self.pictures.insert(id, size, &pixels),
            Command::Font { id, bold, file } => self.fonts.insert(id, file, bold),
            Command::Release(id) => {
                self.pictures.remove(id);
                self.fonts.remove(id);
            }
        }
        self.document.invalidate();
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::new()
    }
}
