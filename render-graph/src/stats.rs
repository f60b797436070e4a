//! What a frame cost.

/// What one call to [`Renderer::render`](crate::Renderer::render) did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RenderStats {
    /// Draw calls.
    pub draws: ByStage<u32>,
    /// Bytes sent to the GPU since the picture before, by `prepare` too.
    pub upload_bytes: u64,
    /// Pipelines built since the renderer was made.
    pub pipelines: u32,
    /// Milliseconds on the GPU, of the latest picture whose times have come back. `None` without timestamp queries.
    pub gpu_ms: Option<ByStage<f64>>,
}

/// The part of the readout that a node counts towards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Cascades and spot lights' maps.
    Shadow,
    /// Models, the sky and sprites.
    Main,
    /// Bloom and tone mapping.
    #[default]
    Post,
    /// Gizmos.
    Overlay,
}

/// One figure for each [`Stage`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ByStage<T> {
    pub shadow: T,
    pub main: T,
    pub post: T,
    pub overlay: T,
}

impl<T> ByStage<T> {
    pub(crate) fn of(&mut self, stage: Stage) -> &mut T {
        match stage {
            Stage::Shadow => &mut self.shadow,
            Stage::Main => &mut self.main,
            Stage::Post => &mut self.post,
            Stage::Overlay => &mut self.overlay,
        }
    }
}

/// One pass as the GPU timed it.
#[derive(Clone, Debug, PartialEq)]
pub struct GpuSpan {
    /// Its node's name.
    pub node: std::sync::Arc<str>,
    /// What it counts towards.
    pub stage: Stage,
    /// On the GPU's own clock.
    pub begin_ns: i64,
    /// On the GPU's own clock.
    pub end_ns: i64,
}

/// The passes of one picture as the GPU timed them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GpuTimes {
    /// When the picture was submitted, by [`becalm_profiling::now_ns`]. No pass began before this.
    pub submitted_ns: i64,
    /// In the order recorded.
    pub spans: Vec<GpuSpan>,
}

impl GpuTimes {
    /// The passes' milliseconds, added up.
    pub fn by_stage(&self) -> ByStage<f64> {
        let mut ms = ByStage::default();
        for span in &self.spans {
            *ms.of(span.stage) += (span.end_ns - span.begin_ns) as f64 / 1e6;
        }
        ms
    }
}
