//! Boxes and text as egui's shapes, drawn as CSS draws them.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::{RectShape, Tessellator, TextShape};
use egui::{Color32, Galley, Mesh, Painter, Pos2, Rect, Shape, Vec2, vec2};

use super::look::{TextStyle, color32};
use crate::hud::Shadow;

/// Draws in layout's coordinates, through the motion and opacity of an item and its ancestors.
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub painter: &'a Painter,
    pub transform: TSTransform,
    pub opacity: f32,
}

impl Brush<'_> {
    /// egui's soft edge is a straight ramp, and a few of different widths add up to a bell.
    pub fn shadow(self, rect: Rect, radius: f32, shadow: Shadow) {
        let color = color32(shadow.color);
        let widths: &[f32] = if shadow.blur > 0.0 { &[0.6, 1.3, 2.0] } else { &[0.0] };
        for width in widths {
            let layer = self.rounded(
                rect.translate(vec2(0.0, shadow.drop)),
                radius,
                color.gamma_multiply(1.0 / widths.len() as f32),
            );
            self.painter.add(layer.with_blur_width(shadow.blur.max(0.0) * width * self.transform.scaling));
        }
    }

    pub fn fill(self, rect: Rect, radius: f32, color: Color32) {
        if color != Color32::TRANSPARENT && rect.is_positive() {
            self.painter.add(self.rounded(rect, radius, color));
        }
    }

    pub fn gradient(self, rect: Rect, radius: f32, [top, bottom]: [Color32; 2]) {
        if top == bottom || !rect.is_positive() {
            return self.fill(rect, radius, top);
        }
        let (white, mut mesh) = (self.rounded(rect, radius, Color32::WHITE), Mesh::default());
        Tessellator::new(self.painter.pixels_per_point(), Default::default(), [1, 1], Vec::new())
            .tessellate_rect(&white, &mut mesh);
        for vertex in &mut mesh.vertices {
            let down = egui::remap_clamp(vertex.pos.y, white.rect.y_range(), 0.0..=1.0);
            vertex.color = top.lerp_to_gamma(bottom, down).gamma_multiply_u8(vertex.color.a());
        }
        self.painter.add(mesh);
    }

    /// A line inside the box's edge.
    pub fn border(self, rect: Rect, radius: f32, stroke: egui::Stroke) {
        if !stroke.is_empty() {
            let mut shape =
                self.rounded(rect, radius, Color32::TRANSPARENT).with_stroke_kind(egui::StrokeKind::Inside);
            shape.stroke =
                (stroke.width * self.transform.scaling, stroke.color.gamma_multiply(self.opacity)).into();
            self.painter.add(shape);
        }
    }

    pub fn picture(self, rect: Rect, radius: f32, texture: egui::TextureId, tint: Color32) {
        let whole = Rect { min: Pos2::ZERO, max: Pos2::new(1.0, 1.0) };
        if radius > 0.0 {
            self.painter.add(self.rounded(rect, radius, tint).with_texture(texture, whole));
        } else {
            let mut shown = self.transform * rect;
            if self.transform.scaling == 1.0 {
                shown =
                    Rect::from_min_size(self.snap(shown.min.to_vec2()).to_pos2(), self.snap(shown.size()));
            }
            self.painter.image(texture, shown, whole, tint.gamma_multiply(self.opacity));
        }
    }

    /// `at` is the top of the lines' left edge, middle or right edge, as they are aligned.
    pub fn text(self, at: Pos2, galley: &Arc<Galley>, style: &TextStyle, thicken: bool) {
        let stamp = |offset: Vec2, color: Color32| {
            let mut shape =
                Shape::from(TextShape::new(at + offset, galley.clone(), color.gamma_multiply(self.opacity)));
            if self.transform.scaling == 1.0 {
                shape.translate(self.transform.translation);
            } else {
                shape.transform(self.transform);
            }
            self.painter.add(shape);
        };
        if let Some(Shadow { drop, blur, color }) = style.shadow {
            // Faint copies along a spiral stand for the blur.
            let copies: u8 = if blur > 0.0 { 16 } else { 1 };
            let faint = 1.0 - (1.0 - color.a.min(0.99)).powf(1.0 / f32::from(copies));
            for copy in (0..copies).map(f32::from) {
                let spread = Vec2::angled(copy * 2.4) * (copy / f32::from(copies)).sqrt() * blur * 0.8;
                stamp(vec2(0.0, drop) + spread, color32(color.with_alpha(faint)));
            }
        }
        stamp(Vec2::ZERO, style.color);
        if thicken {
            stamp(vec2((style.size / 24.0).max(1.0 / self.painter.pixels_per_point()), 0.0), style.color);
        }
    }

    fn snap(self, vector: Vec2) -> Vec2 {
        (vector * self.painter.pixels_per_point()).round() / self.painter.pixels_per_point()
    }

    fn rounded(self, rect: Rect, radius: f32, color: Color32) -> RectShape {
        let radius = radius.min(rect.size().min_elem() / 2.0) * self.transform.scaling;
        RectShape::filled(self.transform * rect, radius, color.gamma_multiply(self.opacity))
    }
}
