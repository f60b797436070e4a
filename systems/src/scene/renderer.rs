//! The component that puts a model in the picture.

use glam::Vec4;

use crate::asset::{Handle, Material};
use crate::color::Color;
use crate::model::Model;

/// Draws a model at its entity, from the frame in which the model has loaded.
///
/// Copies of a model share their draws, whatever their tints, values and hidden parts.
#[derive(Clone, Debug)]
pub struct ModelRenderer {
    /// What to draw.
    pub model: Handle<Model>,
    /// Whether it is drawn. Its clips run on either way.
    pub enabled: bool,
    /// Whether its solid parts cast shadows.
    pub cast_shadows: bool,
    /// Whether shadows fall on it.
    pub receive_shadows: bool,
    /// Multiplies this copy's base colour.
    pub tint: Color,
    /// Four numbers for a game's own shader, for this copy alone.
    pub values: Vec4,
    /// Replaces every material of the model.
    pub material: Option<Handle<Material>>,
    /// The names of the parts that are not drawn. An unknown one warns once, and lists the right ones.
    pub hidden: Vec<String>,
}

impl ModelRenderer {
    /// Draws all of `model`, with shadows.
    pub fn new(model: Handle<Model>) -> Self {
        Self {
            model,
            enabled: true,
            cast_shadows: true,
            receive_shadows: true,
            tint: Color::WHITE,
            values: Vec4::ZERO,
            material: None,
            hidden: Vec::new(),
        }
    }

    /// The same, tinted.
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// The same, with values for its shader.
    pub fn with_values(self, values: Vec4) -> Self {
        Self { values, ..self }
    }

    /// The same, in one material.
    pub fn with_material(self, material: Handle<Material>) -> Self {
        Self { material: Some(material), ..self }
    }

    /// The same, casting no shadow: right for a floor.
    pub fn without_casting(self) -> Self {
        Self { cast_shadows: false, ..self }
    }

    /// The same, with a part hidden.
    pub fn without_part(mut self, part: &str) -> Self {
        self.hide(part);
        self
    }

    /// Stops drawing every part of that name.
    pub fn hide(&mut self, part: &str) {
        if !self.is_hidden(part) {
            self.hidden.push(part.into());
        }
    }

    /// Draws every part of that name again.
    pub fn show(&mut self, part: &str) {
        self.hidden.retain(|hidden| hidden != part);
    }

    /// Whether the parts of that name are hidden.
    pub fn is_hidden(&self, part: &str) -> bool {
        self.hidden.iter().any(|hidden| hidden == part)
    }
}
