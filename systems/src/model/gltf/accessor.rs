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

/// The vertices that one primitive uses, of a list that it shares with others.
pub struct Subset {
    /// The length of the whole list.
    count: u64,
    /// In rising order.
    used: Vec<u32>,
}

impl Subset {
    /// Those that `indices` list, which are numbered anew.
    pub fn of(indices: &mut [u32], count: u64) -> Result<Self> {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        if let Some(&last) = used.last() {
            ensure!(u64::from(last) < count, "it lists vertex {last}, but has only {count} vertices");
        }
        indices.iter_mut().for_each(|index| *index = used.partition_point(|used| *used < *index) as u32);
        Ok(Self { count, used })
    }
}

impl Run {
    /// That of an accessor's own elements, if it has a buffer view.
    fn of(accessor: &Accessor) -> Result<Option<Self>> {
        let Some(view) = accessor.buffer_view else { return Ok(None) };
        Ok(Some(Self {
            view: view.value(),
            offset: accessor.byte_offset.map_or(0, |offset| offset.0),
            count: accessor.count.0,
            width: valid(&accessor.type_, "type")?.multiplicity(),
            component: valid(&accessor.component_type, "componentType")?.0,
        }))
    }
}

impl Reader<'_> {
    /// Reads an accessor as floats, and makes something of them. An error names the accessor.
    pub fn floats<R>(&self, index: Index<Accessor>, make: impl FnOnce(Numbers) -> Result<R>) -> Result<R> {
        self.some_floats(index, None, make)
    }

    /// The same, for a subset of its elements.
    pub fn some_floats<R>(
        &self,
        index: Index<Accessor>,
        subset: Option<&Subset>,
        make: impl FnOnce(Numbers) -> Result<R>,
    ) -> Result<R> {
        self.document.accessors.with(index.value(), |accessor| {
            let component = valid(&accessor.component_type, "componentType")?.0;
            let mut values = self.numbers(accessor, subset, component, float_reader(component))?;
            normalize(accessor, &mut values)?;
            make(Numbers { width: valid(&accessor.type_, "type")?.multiplicity(), values })
        })
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        self.document.accessors.with(index.value(), |accessor| {
            ensure!(valid(&accessor.type_, "type")? == Type::Scalar, "indices must be scalars");
            let component = valid(&accessor.component_type, "componentType")?.0;
            self.numbers(accessor, None, component, index_reader(component)?)
        })
    }

    /// Checks that an accessor lies within its buffer view, without reading it.
    pub fn check_extent(&self, accessor: &Accessor) -> Result<()> {
        Run::of(accessor)?.map_or(Ok(()), |run| self.locate(&run).map(drop))
    }

    fn numbers<T: Copy + Default>(
        &self,
        accessor: &Accessor,
        subset: Option<&Subset>,
        component: ComponentType,
        read: Read<T>,
    ) -> Result<Vec<T>> {
        let (length, width) = (accessor.count.0, valid(&accessor.type_, "type")?.multiplicity());
        if let Some(&Subset { count, .. }) = subset {
            ensure!(length == count, "it has {length} elements for {count} vertices");
        }
        let used = subset.map(|subset| &subset.used[..]);
        let mut values = match Run::of(accessor)? {
            Some(run) => self.run(&run, used, read)?,
            None => vec![
                T::default();
                self.budget.spend(used.map_or(length, |used| used.len() as u64), width * 4)? * width
            ],
        };
        let Some(sparse) = &accessor.sparse else { return Ok(values) };

        let (view, offset, count) =
            (sparse.values.buffer_view.value(), sparse.values.byte_offset.0, sparse.count.0);
        let patches = self
            .run(&Run { view, offset, count, width, component }, None, read)
            .context("its sparse values")?;
        let (view, offset) = (sparse.indices.buffer_view.value(), sparse.indices.byte_offset.0);
        let component = valid(&sparse.indices.component_type, "componentType")?.0;
        let places =
            self.run(&Run { view, offset, count, width: 1, component }, None, index_reader(component)?);
        for (&place, patch) in places.context("its sparse indices")?.iter().zip(patches.chunks_exact(width)) {
            ensure!(u64::from(place) < length, "its sparse index {place} is past its count");
            if let Ok(place) = used.map_or(Ok(place as usize), |used| used.binary_search(&place)) {
                values[place * width..][..width].copy_from_slice(patch);
            }
        }
        Ok(values)
    }

    /// Reads the elements that are `used`, or all.
    fn run<T>(&self, run: &Run, used: Option<&[u32]>, read: Read<T>) -> Result<Vec<T>> {
        let ((bytes, stride), component) = (self.locate(run)?, run.component.size());
        let count = self.budget.spend(used.map_or(run.count, |used| used.len() as u64), run.width * 4)?;
        let mut values = Vec::with_capacity(count * run.width);
        for index in 0..count {
            let element = &bytes[used.map_or(index, |used| used[index] as usize) * stride..];
            values.extend(element.chunks_exact(component).take(run.width).map(read));
        }
        Ok(values)
    }

    /// The bytes from a run's first element to the end of its last, and its stride.
    fn locate(&self, run: &Run) -> Result<(&[u8], usize)> {
        let bytes = self.views.get(run.view)?;
        let element = run.component.size() * run.width;
        let stride = self.document.buffer_views[run.view]
            .byte_stride
            .map(|stride| stride.0)
            .filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(element);
        ensure!(
            stride >= element,
            "its elements take {element} bytes, but its buffer view's stride is {stride}"
        );
        let Some(last) = run.count.checked_sub(1) else { return Ok((&[], stride)) };
        let length = last.saturating_mul(stride as u64).saturating_add(element as u64);
        let bytes = stretch(bytes, run.offset, length, "buffer view")
            .with_context(|| format!("its count of {} is too large", run.count))?;
        Ok((bytes, stride))
    }
}
