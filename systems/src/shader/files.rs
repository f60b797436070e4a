//! Keeps materials and the sky up to date with the shader files that they name.

use std::sync::Arc;

use becalm_ecs::prelude::*;

use super::{Shader, ShaderKind};
use crate::asset::{Asset, Assets, Digest, File, Material};
use crate::frame::Sky;

impl Asset for Shader {
    fn decode(file: &File) -> Result<Self> {
        Ok(Self::new(file.path(), file.text()?)?)
    }

    fn same_as(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Shader {
    /// A shader for [`Material::shader`] or [`Sky::Backdrop`] that follows a file among the game's assets. Until the
    /// file has loaded it does nothing, and whenever the file is reloaded it takes the new text.
    pub fn load(assets: &mut Assets, path: &str) -> Arc<Self> {
        Arc::new(Self {
            digest: Digest::of([path.as_bytes()]),
            file: path.to_owned(),
            source: String::new(),
            kind: ShaderKind::Loading,
            entry_line: 1,
            declared: None,
            reads: Vec::new(),
            follows: Some(assets.load(path)),
        })
    }

    /// The same shader with its file's latest text, if that differs.
    fn refreshed(&self, assets: &Assets) -> Option<Arc<Self>> {
        let latest = assets.get(self.follows.as_ref()?).filter(|latest| latest.digest != self.digest)?;
        Some(Arc::new(Self { follows: self.follows.clone(), ..Self::clone(latest) }))
    }
}

/// Gives every shader made by [`Shader::load`] its file's latest text. Looks only at the assets that changed.
pub fn follow_shader_files(mut assets: ResMut<Assets>, mut sky: ResMut<Sky>, mut seen: Local<u64>) {
    if let Sky::Backdrop(shader) = &*sky
        && let Some(shader) = shader.refreshed(&assets)
    {
        *sky = Sky::Backdrop(shader);
    }

    let refresh = |id| {
        let material = assets.by_id::<Material>(id)?;
        let shader = material.shader.as_ref()?.refreshed(&assets)?;
        Some((assets.handle(id)?, Material { shader: Some(shader), ..Material::clone(material) }))
    };
    let refreshed: Vec<_> = if assets.changed_since(*seen).any(|id| assets.by_id::<Shader>(id).is_some()) {
        assets.iter::<Material>().filter_map(|(id, _)| refresh(id)).collect()
    } else {
        assets.changed_since(*seen).filter_map(refresh).collect()
    };
    for (handle, material) in refreshed {
        assets.set(&handle, material);
    }
    *seen = assets.version();
}
