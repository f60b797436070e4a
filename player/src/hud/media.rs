//! The images and fonts that the host holds, kept in step with the assets.

use std::collections::BTreeMap;

use becalm_systems::asset::{AssetId, Assets, Handle, LoadState};
use becalm_systems::color::Color;

use super::{Command, Font, Image, MediaId};

/// The most tints of one image that are kept while they are not on show.
const MAX_TINTS: usize = 64;

/// A tint's channels, as bits.
type Tint = [u32; 4];

#[derive(Default)]
pub(super) struct Media {
    entries: BTreeMap<(AssetId, Tint), Entry>,
    next_id: u32,
    assets_version: u64,
}

struct Entry {
    id: MediaId,
    source: Source,
    /// Whether this frame names it.
    used: bool,
    /// Whether the host has its present value.
    sent: bool,
}

/// The handle is held only while the entry is named or loading, so that the game decides when the asset is freed.
enum Source {
    Image(Option<Handle<Image>>, Color),
    Font(Option<Handle<Font>>),
    /// About to be released.
    Nothing,
}

impl Media {
    pub fn image(&mut self, image: &Handle<Image>, tint: Color) -> MediaId {
        let key = (image.asset_id(), tint.to_array().map(f32::to_bits));
        if !self.entries.contains_key(&key) {
            self.make_room_for_tint(key.0);
        }
        self.name(key, Source::Image(Some(image.clone()), tint))
    }

    pub fn font(&mut self, font: &Handle<Font>) -> MediaId {
        self.name((font.asset_id(), Tint::default()), Source::Font(Some(font.clone())))
    }

    fn name(&mut self, key: (AssetId, Tint), source: Source) -> MediaId {
        let entry = self.entries.entry(key).or_insert_with(|| {
            self.next_id += 1;
            Entry { id: MediaId(self.next_id), source: Source::Nothing, used: true, sent: false }
        });
        (entry.source, entry.used) = (source, true);
        entry.id
    }

    /// Gives up an old tint if the image has too many.
    fn make_room_for_tint(&mut self, asset: AssetId) {
        static WARNED: std::sync::Once = std::sync::Once::new();
        let tints = self.entries.range_mut((asset, [0; 4])..=(asset, [u32::MAX; 4])).map(|(_, entry)| entry);
        for entry in tints.filter(|entry| matches!(entry.source, Source::Image(None, _))).skip(MAX_TINTS) {
            entry.source = Source::Nothing;
            WARNED.call_once(|| {
                tracing::warn!(
                    "a HUD image has had over {MAX_TINTS} tints, and each is baked anew; to animate it, \
                     change its `opacity` over a copy in another tint"
                );
            });
        }
    }

    /// Bakes and emits what the host lacks, and releases what has been freed.
    pub fn send(&mut self, assets: &Assets, emit: &mut dyn FnMut(Command)) {
        for asset in assets.changed_since(self.assets_version) {
            let tints = self.entries.range_mut((asset, [0; 4])..=(asset, [u32::MAX; 4]));
            tints.for_each(|(_, entry)| entry.sent = false);
        }
        self.assets_version = assets.version();

        self.entries.retain(|&(asset, _), entry| {
            if !entry.sent
                && let Some(command) = entry.command(asset, assets)
            {
                entry.sent = true;
                emit(command);
            }
            let keep = std::mem::take(&mut entry.used) || entry.source.let_go(asset, assets);
            if !keep {
                emit(Command::Release(entry.id));
            }
            keep
        });
    }
}

impl Entry {
    #[inline(never)]
    fn command(&self, asset: AssetId, assets: &Assets) -> Option<Command> {
        Some(match self.source {
            Source::Image(_, tint) => {
                let image = assets.by_id::<Image>(asset)?;
                Command::Image { id: self.id, size: image.size(), pixels: image.baked(tint.to_srgb_bytes()) }
            }
            Source::Font(_) => {
                let font = assets.by_id::<Font>(asset)?;
                Command::Font { id: self.id, bold: font.bold, file: font.file.clone() }
            }
            Source::Nothing => return None,
        })
    }
}

impl Source {
    /// Drops the handle unless it is loading, and says whether the asset is still there.
    fn let_go(&mut self, asset: AssetId, assets: &Assets) -> bool {
        fn still_loading<T>(handle: &mut Option<Handle<T>>, assets: &Assets) -> bool {
            handle.take_if(|handle| *assets.state(handle) != LoadState::Loading);
            handle.is_some()
        }
        match self {
            Self::Image(handle, _) => still_loading(handle, assets) || assets.by_id::<Image>(asset).is_some(),
            Self::Font(handle) => still_loading(handle, assets) || assets.by_id::<Font>(asset).is_some(),
            Self::Nothing => false,
        }
    }
}
