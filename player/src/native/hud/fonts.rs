//! The system's fonts and the game's, and text set in them.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FallbackRequest, FontInsert, VariationCoords};
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, Galley};
use epaint_default_fonts::UBUNTU_LIGHT;
use fontdb::{Family, Weight};
use skrifa::MetadataProvider;

use super::look::TextStyle;
use crate::hud::{Align, MediaId};

/// Read when the first HUD is shown.
static SYSTEM: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// What browsers take `system-ui` to mean on Windows, macOS and Linux.
const INTERFACE: [Family; 7] = [
    Family::Name("Segoe UI"),
    Family::Name("System Font"),
    Family::Name(".SF NS"),
    Family::Name("Helvetica Neue"),
    Family::SansSerif,
    Family::Name("Noto Sans"),
    Family::Name("DejaVu Sans"),
];

/// The system's regular and bold faces. Where it has none, egui's own font serves.
static FACES: LazyLock<[Option<Arc<FontData>>; 2]> = LazyLock::new(|| {
    [Weight::NORMAL, Weight::BOLD].map(|weight| {
        let face = SYSTEM.query(&fontdb::Query { families: &INTERFACE, weight, ..Default::default() })?;
        system_face(face, 'a').map(Arc::new)
    })
});

#[derive(Default)]
pub struct Fonts {
    /// Each with whether it can be bold by itself.
    game: BTreeMap<u32, (Arc<FontData>, bool)>,
    installed: bool,
}

impl Fonts {
    /// A provider for the letters that the chosen font lacks, from any font of the system.
    pub fn fallback(request: &FallbackRequest) -> Option<FontInsert> {
        let letter = request.cluster.chars().next()?;
        let mut upright = SYSTEM.faces().filter(|face| face.style == fontdb::Style::Normal);
        upright.find_map(|face| {
            Some(FontInsert::new(&face.post_script_name, system_face(face.id, letter)?, Vec::new()))
        })
    }

    pub fn insert(&mut self, id: MediaId, file: Arc<[u8]>, bold: bool) {
        match skrifa::FontRef::new(&file) {
            Err(error) => tracing::warn!("a font of the HUD is damaged, and the system's stands in: {error}"),
            Ok(_) => {
                self.game.insert(id.0, (Arc::new(FontData::from_blob(Arc::new(file), 0)), bold));
                self.installed = false;
            }
        }
    }

    pub fn remove(&mut self, id: MediaId) {
        self.installed &= self.game.remove(&id.0).is_none();
    }

    /// Hands any change to egui, which takes it up in its next pass.
    pub fn install(&mut self, context: &egui::Context) {
        if std::mem::replace(&mut self.installed, true) {
            return;
        }
        let (mut all, built_in) = (FontDefinitions::empty(), ["built-in".to_owned()]);
        all.font_data.insert(built_in[0].clone(), Arc::new(FontData::from_static(UBUNTU_LIGHT)));
        all.families.insert(FontFamily::Proportional, built_in.to_vec());
        for (bold, system) in [false, true].into_iter().zip(&*FACES) {
            let mut add = |font, data: Option<&Arc<FontData>>, fallbacks: &[String]| {
                let name = family_name(font, bold);
                let own =
                    data.map(|data| all.font_data.insert(name.clone(), data.clone())).map(|_| name.clone());
                let chain: Vec<_> = own.into_iter().chain(fallbacks.iter().cloned()).collect();
                all.families.insert(FontFamily::Name(name.into()), chain.clone());
                chain
            };
            let system = add(None, system.as_ref(), &built_in);
            for (&id, (data, _)) in &self.game {
                add(Some(id), Some(data), &system);
            }
        }
        context.set_fonts(all);
    }

    /// Whether this style asks for bold of a font that has none.
    pub fn needs_thickening(&self, style: &TextStyle) -> bool {
        let game = style.font.and_then(|font| self.game.get(&font.0));
        style.bold && !game.map_or(FACES[1].is_some(), |&(_, bold)| bold)
    }

    pub fn font_id(&self, style: &TextStyle) -> FontId {
        let font = style.font.map(|font| font.0).filter(|id| self.game.contains_key(id));
        FontId::new(style.size, FontFamily::Name(family_name(font, style.bold).into()))
    }

    /// Text broken into lines no wider than `width`, in no colour yet. egui keeps it for as long as it is used.
    pub fn galley(&self, context: &egui::Context, text: &str, style: &TextStyle, width: f32) -> Arc<Galley> {
        let format = TextFormat {
            font_id: self.font_id(style),
            line_height: Some(style.line_height()),
            color: Color32::PLACEHOLDER,
            coords: VariationCoords::new([(b"wght", if style.bold { 700.0 } else { 400.0 })]),
            ..TextFormat::default()
        };
        let mut job = LayoutJob::single_section(text.into(), format);
        // Text that was measured to fit must not wrap for a rounding error.
        job.wrap.max_width = if style.one_line { f32::INFINITY } else { width + 1.0 };
        job.halign = match style.align {
            Align::Start | Align::Fill => egui::Align::LEFT,
            Align::Center => egui::Align::Center,
            Align::End => egui::Align::RIGHT,
        };
        context.fonts_mut(|fonts| fonts.layout_job(job))
    }
}

fn family_name(font: Option<u32>, bold: bool) -> String {
    format!("{}-{}", font.unwrap_or(0), if bold { "bold" } else { "regular" })
}

/// One of the system's faces, if it has this letter.
fn system_face(face: fontdb::ID, letter: char) -> Option<FontData> {
    SYSTEM.with_face_data(face, |file, index| {
        skrifa::FontRef::from_index(file, index).ok()?.charmap().map(letter)?;
        Some(FontData::from_blob(Arc::new(file.to_vec()), index))
    })?
}
