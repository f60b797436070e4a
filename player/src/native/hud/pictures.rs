//! Images and icons, as textures of about the size that they are shown at.

use std::collections::HashMap;

use egui::{Color32, ColorImage, TextureHandle, TextureId, TextureOptions, Vec2};
use zeno::{Cap, Join, Mask, Stroke, Transform};

use crate::hud::MediaId;

/// The most icon textures that are kept. Resizing a window can make many.
const MAX_ICONS: usize = 512;

#[derive(Default)]
pub struct Pictures {
    /// Premultiplied.
    images: HashMap<MediaId, image::RgbaImage>,
    /// By how many times the image is halved, as egui's textures have no mip levels.
    halvings: HashMap<(MediaId, u32), TextureHandle>,
    /// White, by path, filling and side.
    icons: HashMap<(String, bool, u32), TextureHandle>,
}

impl Pictures {
    pub fn insert(&mut self, id: MediaId, [width, height]: [u32; 2], pixels: &[u8]) {
        self.remove(id);
        let pixels = pixels.as_chunks().0.iter();
        let pixels = pixels.flat_map(|&[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a).to_array());
        self.images
            .extend(image::RgbaImage::from_vec(width, height, pixels.collect()).map(|image| (id, image)));
    }

    pub fn remove(&mut self, id: MediaId) {
        self.images.remove(&id);
        self.halvings.retain(|key, _| key.0 != id);
    }

    /// Call it between passes, when no shape still names a texture.
    pub fn trim(&mut self) {
        if self.icons.len() > MAX_ICONS {
            self.icons.clear();
        }
    }

    pub fn size(&self, id: MediaId) -> Option<Vec2> {
        self.images.get(&id).map(|image| Vec2::new(image.width() as f32, image.height() as f32))
    }

    /// An image, to be shown this many device pixels wide.
    pub fn image(&mut self, context: &egui::Context, id: MediaId, width: f32) -> Option<TextureId> {
        let image = self.images.get(&id)?;
        let halvings = ((image.width() as f32 / width).log2() as u32).min(12);
        let texture = self.halvings.entry((id, halvings)).or_insert_with(|| {
            let [width, height] = [image.width(), image.height()].map(|side| (side >> halvings).max(1));
            let pixels = image::imageops::thumbnail(image, width, height);
            let pixels = ColorImage::from_rgba_premultiplied([width as usize, height as usize], &pixels);
            context.load_texture("HUD image", pixels, TextureOptions::LINEAR)
        });
        Some(texture.id())
    }

    /// An icon in white, this many device pixels square.
    pub fn icon(&mut self, context: &egui::Context, path: &str, filled: bool, side: f32) -> TextureId {
        let side = (side.round() as u32).clamp(1, 2048);
        let texture = self.icons.entry((path.into(), filled, side)).or_insert_with(|| {
            if let Err(at) = zeno::validate_svg(path) {
                tracing::warn!("the icon \"{path}\" is not SVG path data, from character {at} on");
            }
            let mut mask = Mask::new(path);
            mask.size(side, side).transform(Some(Transform::scale(side as f32 / 24.0, side as f32 / 24.0)));
            let inside = if filled { mask.render().0 } else { Vec::new() };
            let outline = mask.style(*Stroke::new(2.0).cap(Cap::Round).join(Join::Round)).render().0;
            let cover =
                outline.iter().zip(inside.into_iter().chain(std::iter::repeat(0))).map(|(&a, b)| a.max(b));
            let pixels =
                cover.map(|cover| Color32::from_rgba_premultiplied(cover, cover, cover, cover)).collect();
            context.load_texture(
                "HUD icon",
                ColorImage::new([side as usize; 2], pixels),
                TextureOptions::LINEAR,
            )
        });
        texture.id()
    }
}
