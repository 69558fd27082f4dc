//! Numbers out of buffers.

use std::borrow::Cow;
use std::cell::Cell;

use super::container::embedded;
use super::schema::{Root, SparsePart};
use super::{Refusal, item};

/// The numbers that a file may decode to, for each of its bytes and besides. Accessors can overlap or have no bytes at
/// all, so a small file could otherwise fill the memory.
const NUMBERS_A_BYTE: usize = 16;
const NUMBERS_BESIDES: usize = 8 << 20;

pub(super) struct Buffers<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    allowance: Cell<usize>,
}

/// One component's size in bytes, how to read it, and its greatest value if it can be normalised.
type Component = (usize, fn(&[u8]) -> f32, f32);

fn component(code: u32) -> Result<Component, Refusal> {
    Ok(match code {
        5120 => (1, |bytes| f32::from(bytes[0].cast_signed()), 127.0),
        5121 => (1, |bytes| f32::from(bytes[0]), 255.0),
        5122 => (2, |bytes| f32::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32767.0),
        5123 => (2, |bytes| f32::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65535.0),
        // Only indices have this type, and those are under the 2²⁴ that a float holds exactly.
        5125 => (4, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32, 1.0),
        5126 => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]), 1.0),
        _ => return Err(format!("{code} is no component type")),
    })
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, binary: Option<&'a [u8]>, file_bytes: usize) -> Result<Self, Refusal> {
        let buffers = root.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => embedded(uri).map(Cow::from),
            None => binary.map(Cow::from).ok_or_else(|| "a buffer has no content".into()),
        });
        let allowance = Cell::new(NUMBERS_BESIDES + NUMBERS_A_BYTE * file_bytes);
        Ok(Self { root, buffers: buffers.collect::<Result<_, _>>()?, allowance })
    }

    pub fn spend(&self, numbers: usize) -> Result<(), Refusal> {
        let left = self.allowance.get().checked_sub(numbers).ok_or("it claims far more data than it holds")?;
        self.allowance.set(left);
        Ok(())
    }

    pub fn view(&self, index: usize) -> Result<&[u8], Refusal> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let bytes = item(&self.buffers, view.buffer, "buffer")?.get(view.byte_offset..);
        bytes.and_then(|bytes| bytes.get(..view.byte_length)).ok_or(format!("buffer view {index} runs past its buffer"))
    }

    fn elements(&self, part: &SparsePart, count: usize, width: usize) -> Result<Vec<f32>, Refusal> {
        let ((size, read, _), bytes) = (component(part.component_type)?, self.view(part.buffer_view)?);
        let stride = self.root.buffer_views[part.buffer_view].byte_stride.unwrap_or(size * width);
        let mut numbers = Vec::with_capacity(count * width);
        for element in 0..count {
            let start = element.saturating_mul(stride).saturating_add(part.byte_offset);
            let element = bytes.get(start..).and_then(|bytes| bytes.get(..size * width));
            numbers.extend(element.ok_or("an accessor runs past its buffer view")?.chunks(size).map(read));
        }
        Ok(numbers)
    }

    /// The finite numbers of an accessor whose elements have one of these `widths`, and that width.
    pub fn read(&self, index: usize, widths: &[usize]) -> Result<(Vec<f32>, usize), Refusal> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let shapes = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = shapes.into_iter().find(|shape| shape.0 == accessor.shape && widths.contains(&shape.1));
        let (_, width) = width.ok_or_else(|| format!("accessor {index} has the wrong type for its use"))?;
        self.spend(accessor.count.saturating_mul(width).max(1))?;
        let (byte_offset, component_type) = (accessor.byte_offset, accessor.component_type);
        let mut numbers = match accessor.buffer_view {
            Some(buffer_view) => {
                self.elements(&SparsePart { buffer_view, byte_offset, component_type }, accessor.count, width)?
            }
            None => vec![0.0; accessor.count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let count = sparse.count.min(accessor.count);
            let values = self.elements(&SparsePart { component_type, ..sparse.values }, count, width)?;
            for (at, value) in self.elements(&sparse.indices, count, 1)?.into_iter().zip(values.chunks(width)) {
                let element = numbers.chunks_mut(width).nth(at as usize);
                element
                    .ok_or_else(|| format!("accessor {index} replaces an element that it lacks"))?
                    .copy_from_slice(value);
            }
        }
        if accessor.normalized {
            let greatest = component(component_type)?.2;
            numbers.iter_mut().for_each(|number| *number = (*number / greatest).max(-1.0));
        }
        match numbers.iter().all(|number| number.is_finite()) {
            true => Ok((numbers, width)),
            false => Err(format!("accessor {index} holds something that is not a number")),
        }
    }

    pub fn each<T>(&self, index: usize, widths: &[usize], make: impl Fn(&[f32]) -> T) -> Result<Vec<T>, Refusal> {
        self.read(index, widths).map(|(numbers, width)| numbers.chunks(width).map(make).collect())
    }
}
