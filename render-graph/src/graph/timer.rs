//! Times passes on the GPU, and reads the answers back without waiting for them.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::Step;
use crate::{Gpu, GpuSpan, GpuTimes};

const MAX_PASSES: u32 = 64;
const BYTES: u64 = MAX_PASSES as u64 * 2 * wgpu::QUERY_SIZE as u64;
/// A picture that is drawn while this many are still out goes untimed.
const MAX_IN_FLIGHT: usize = 4;

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// The passes of the frame being recorded.
    spans: Vec<GpuSpan>,
    in_flight: VecDeque<Flight>,
    spare: Vec<wgpu::Buffer>,
}

struct Flight {
    buffer: wgpu::Buffer,
    times: GpuTimes,
    mapped: Arc<OnceLock<bool>>,
}

impl Timer {
    /// `None` on a device without timestamp queries.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("pass times"),
                ty: wgpu::QueryType::Timestamp,
                count: MAX_PASSES * 2,
            }),
            resolved: buffer(device, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            spans: Vec::new(),
            in_flight: VecDeque::new(),
            spare: Vec::new(),
        })
    }

    /// The queries for one more pass of `step`.
    pub fn time(&mut self, step: &Step) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let index = self.spans.len() as u32;
        (index < MAX_PASSES && self.in_flight.len() < MAX_IN_FLIGHT).then(|| {
            self.spans.push(GpuSpan { node: step.name.clone(), stage: step.stage, begin_ns: 0, end_ns: 0 });
            wgpu::RenderPassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(index * 2),
                end_of_pass_write_index: Some(index * 2 + 1),
            }
        })
    }

    /// Asks for the frame's answers to be sent back once it has run.
    pub fn finish(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        if self.spans.is_empty() {
            return;
        }
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.spare.pop().unwrap_or_else(|| buffer(device, usage));
        encoder.resolve_query_set(&self.queries, 0..self.spans.len() as u32 * 2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &buffer, 0, BYTES);

        let mapped = Arc::new(OnceLock::new());
        let report = mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = report.set(result.is_ok())
        });
        let times =
            GpuTimes { submitted_ns: becalm_profiling::now_ns(), spans: std::mem::take(&mut self.spans) };
        self.in_flight.push_back(Flight { buffer, times, mapped });
    }

    /// The times of the oldest frame that is out, if they have arrived.
    pub fn arrived(&mut self, gpu: &Gpu) -> Option<GpuTimes> {
        if self.in_flight.front()?.mapped.get().is_none() {
            gpu.poll();
        }
        let Flight { buffer, mut times, mapped } =
            self.in_flight.pop_front_if(|flight| flight.mapped.get().is_some())?;
        {
            let bytes = (mapped.get() == Some(&true)).then(|| buffer.get_mapped_range(..).ok())??;
            let period = f64::from(gpu.queue.get_timestamp_period());
            for (span, ticks) in times.spans.iter_mut().zip(bytes.as_chunks::<16>().0) {
                let [begin, end] = bytemuck::pod_read_unaligned::<[u64; 2]>(ticks);
                span.begin_ns = (begin as f64 * period) as i64;
                // Some drivers reset their counter now and then, and some leave an empty pass's end unwritten.
                span.end_ns =
                    span.begin_ns.saturating_add((end.saturating_sub(begin) as f64 * period) as i64);
            }
        }
        buffer.unmap();
        self.spare.push(buffer);
        Some(times)
    }
}

fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pass times"),
        size: BYTES,
        usage,
        mapped_at_creation: false,
    })
}
