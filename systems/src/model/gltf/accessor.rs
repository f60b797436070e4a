//! Accessors: sparse, interleaved, normalized or plain, all read into packed numbers.

use anyhow::{Context, Result, ensure};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::{Accessor, Index};

use super::Reader;
use super::buffers::stretch;
use super::document::valid;

/// An accessor's elements, one after another.
pub struct Numbers {
    /// The numbers in one element.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Numbers {
    /// The elements, which must have `N` numbers each.
    pub fn elements<const N: usize>(&self) -> Result<&[[f32; N]]> {
        ensure!(self.width == N, "its elements have {} numbers each, and need {N}", self.width);
        Ok(self.values.as_chunks().0)
    }
}

/// Maps whole numbers to 0..1 or −1..1, if the accessor says so.
pub fn normalize(accessor: &Accessor, values: &mut [f32]) -> Result<()> {
    let most = match valid(&accessor.component_type, "componentType")?.0 {
        _ if !accessor.normalized => return Ok(()),
        ComponentType::F32 => return Ok(()),
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32_767.0,
        ComponentType::U16 => 65_535.0,
        ComponentType::U32 => u32::MAX as f32,
    };
    values.iter_mut().for_each(|value| *value = (*value / most).max(-1.0));
    Ok(())
}

/// Reads one component from the start of some bytes.
type Read<T> = fn(&[u8]) -> T;

fn float_reader(component: ComponentType) -> Read<f32> {
    match component {
        ComponentType::I8 => |b| f32::from(b[0] as i8),
        ComponentType::U8 => |b| f32::from(b[0]),
        ComponentType::I16 => |b| f32::from(i16::from_le_bytes([b[0], b[1]])),
        ComponentType::U16 => |b| f32::from(u16::from_le_bytes([b[0], b[1]])),
        ComponentType::U32 => |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32,
        ComponentType::F32 => |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]),
    }
}

fn index_reader(component: ComponentType) -> Result<Read<u32>> {
    Ok(match component {
        ComponentType::U8 => |b| u32::from(b[0]),
        ComponentType::U16 => |b| u32::from(u16::from_le_bytes([b[0], b[1]])),
        ComponentType::U32 => |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]),
        other => anyhow::bail!("indices must be unsigned whole numbers, not {other:?}"),
    })
}

/// Where elements lie in a buffer view.
struct Run {
    view: usize,
    offset: u64,
    count: u64,
    width: usize,
    component: ComponentType,
}

impl Reader<'_> {
    /// Reads an accessor as floats, and makes something of them. An error names the accessor.
    pub fn floats<R>(&self, index: Index<Accessor>, make: impl FnOnce(Numbers) -> Result<R>) -> Result<R> {
        self.document.accessors.with(index.value(), |accessor| {
            let component = valid(&accessor.component_type, "componentType")?.0;
            let mut values = self.numbers(accessor, component, float_reader(component))?;
            normalize(accessor, &mut values)?;
            make(Numbers { width: valid(&accessor.type_, "type")?.multiplicity(), values })
        })
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        self.document.accessors.with(index.value(), |accessor| {
            ensure!(valid(&accessor.type_, "type")? == Type::Scalar, "indices must be scalars");
            let component = valid(&accessor.component_type, "componentType")?.0;
            self.numbers(accessor, component, index_reader(component)?)
        })
    }

    fn numbers<T: Copy + Default>(
        &self,
        accessor: &Accessor,
        component: ComponentType,
        read: Read<T>,
    ) -> Result<Vec<T>> {
        let (count, width) = (accessor.count.0, valid(&accessor.type_, "type")?.multiplicity());
        let mut values = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                self.run(&Run { view: view.value(), offset, count, width, component }, read)?
            }
            None => vec![T::default(); self.budget.spend(count, width * 4)? * width],
        };
        let Some(sparse) = &accessor.sparse else { return Ok(values) };

        let (view, offset, count) =
            (sparse.values.buffer_view.value(), sparse.values.byte_offset.0, sparse.count.0);
        let patches =
            self.run(&Run { view, offset, count, width, component }, read).context("its sparse values")?;
        let (view, offset) = (sparse.indices.buffer_view.value(), sparse.indices.byte_offset.0);
        let component = valid(&sparse.indices.component_type, "componentType")?.0;
        let places = self.run(&Run { view, offset, count, width: 1, component }, index_reader(component)?);
        for (&place, patch) in places.context("its sparse indices")?.iter().zip(patches.chunks_exact(width)) {
            let element = values.chunks_exact_mut(width).nth(place as usize);
            element
                .with_context(|| format!("its sparse index {place} is past its count"))?
                .copy_from_slice(patch);
        }
        Ok(values)
    }

    fn run<T>(&self, run: &Run, read: Read<T>) -> Result<Vec<T>> {
        let bytes = self.views.get(run.view)?;
        let (component, element) = (run.component.size(), run.component.size() * run.width);
        let stride = self.document.buffer_views[run.view]
            .byte_stride
            .map(|stride| stride.0)
            .filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(element);
        ensure!(
            stride >= element,
            "its elements take {element} bytes, but its buffer view's stride is {stride}"
        );
        let Some(last) = run.count.checked_sub(1) else { return Ok(Vec::new()) };
        let length = last.saturating_mul(stride as u64).saturating_add(element as u64);
        let bytes = stretch(bytes, run.offset, length, "buffer view")
            .with_context(|| format!("its count of {} is too large", run.count))?;

        let mut values = Vec::with_capacity(self.budget.spend(run.count, run.width * 4)? * run.width);
        for element in bytes.chunks(stride) {
            values.extend(element.chunks_exact(component).take(run.width).map(read));
        }
        Ok(values)
    }
}
