//! Reading meshes, and mending what exporters often get slightly wrong.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::accessor::Buffers;
use super::schema::{self, Attributes, Root};
use super::{Refusal, item};
use crate::model::{Mesh, Primitive, Vertices, strongest};

const MOST_VERTICES: usize = 1 << 24;
const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) fn read(root: &Root, buffers: &Buffers) -> Result<Vec<Mesh>, Refusal> {
    let mut known: HashMap<(&Attributes, &[Attributes], usize), Arc<Vertices>> = HashMap::new();
    let mut meshes = Vec::new();
    for mesh in &root.meshes {
        let count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        let mut primitives = Vec::new();
        for primitive in mesh.primitives.iter().filter(|primitive| primitive.attributes.contains_key("POSITION")) {
            let key = (&primitive.attributes, &primitive.targets[..], count);
            let vertices = match known.get(&key) {
                Some(vertices) => vertices.clone(),
                None => Arc::new(vertices(primitive, count, buffers)?),
            };
            known.insert(key, vertices.clone());
            primitive.material.map(|material| item(&root.materials, material, "material")).transpose()?;
            let triangles = triangles(primitive, vertices.positions.len(), buffers)?;
            if !triangles.is_empty() {
                primitives.push(Primitive { vertices, triangles, material: primitive.material });
            }
        }
        let extras = [&mesh.extras].into_iter().chain(mesh.primitives.first().map(|primitive| &primitive.extras));
        let names = extras.map(|extras| &extras["targetNames"]).find(|names| names.is_array());
        let target = |at: usize| {
            let name = names.and_then(|names| names[at].as_str()).map_or_else(|| at.to_string(), str::to_owned);
            (name, mesh.weights.get(at).copied().filter(|weight| weight.is_finite()).unwrap_or(0.0))
        };
        meshes.push(Mesh { name: mesh.name.clone(), primitives, targets: (0..count).map(target).collect() });
    }
    Ok(meshes)
}

fn vertices(primitive: &schema::Primitive, targets: usize, buffers: &Buffers) -> Result<Vertices, Refusal> {
    let positions = buffers.each(primitive.attributes["POSITION"], &[3], Vec3::from_slice)?;
    let count = positions.len();
    if count > MOST_VERTICES {
        return Err(format!("a mesh has more than {MOST_VERTICES} vertices"));
    }
    // Colours without alpha get 1 for it.
    let padded = |numbers: &[f32]| Vec4::from_array(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(1.0)));
    let of = |attributes: &Attributes, name: &str, widths: &[usize]| {
        let values = attributes.get(name).map(|&accessor| buffers.each(accessor, widths, padded)).transpose()?;
        match values {
            Some(values) if values.len() != count => Err(format!("a mesh's {name} is not as long as its POSITION")),
            values => Ok(values),
        }
    };
    let sets = |name: &str, width: usize| {
        (0..8)
            .map_while(|set| of(&primitive.attributes, &format!("{name}_{set}"), &[width]).transpose())
            .collect::<Result<Vec<_>, _>>()
    };
    let (joints, weights) = (sets("JOINTS", 4)?, sets("WEIGHTS", 4)?);
    let influence = |at: usize| {
        let sets = joints.iter().zip(&weights);
        strongest(
            sets.flat_map(|(joints, weights)| (0..4).map(move |slot| (joints[at][slot] as u16, weights[at][slot]))),
        )
    };
    let target = |at: usize| {
        let moves = primitive.targets.get(at).map_or(Ok(None), |target| of(target, "POSITION", &[3]))?;
        moves.map_or_else(
            || buffers.spend(3 * count).map(|()| vec![Vec3::ZERO; count]),
            |moves| Ok(moves.into_iter().map(Vec4::truncate).collect()),
        )
    };
    let each = |name: &str, widths: &[usize]| {
        of(&primitive.attributes, name, widths).map(|values| values.into_iter().flatten())
    };
    Ok(Vertices {
        positions,
        normals: each("NORMAL", &[3])?.map(|normal| normal.truncate().normalize_or(Vec3::Y)).collect(),
        colours: each("COLOR_0", &[3, 4])?.map(|colour| colour.clamp(Vec4::ZERO, Vec4::ONE)).collect(),
        texture_points: sets("TEXCOORD", 2)?
            .iter()
            .map(|set| set.iter().map(|it| Vec2::new(it.x, it.y)).collect())
            .collect(),
        influences: (0..if joints.is_empty() { 0 } else { count }).map(influence).collect(),
        targets: (0..targets).map(target).collect::<Result<_, Refusal>>()?,
    })
}

/// Points and lines give none.
fn triangles(primitive: &schema::Primitive, vertices: usize, buffers: &Buffers) -> Result<Vec<[u32; 3]>, Refusal> {
    let indices = match primitive.indices {
        Some(accessor) => buffers.each(accessor, &[1], |index| index[0] as u32)?,
        None => buffers.spend(vertices).map(|()| (0..vertices as u32).collect())?,
    };
    if indices.iter().any(|&index| index as usize >= vertices) {
        return Err("a triangle has a corner that its mesh lacks".into());
    }
    let threes = indices.windows(3);
    Ok(match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        STRIP => threes.enumerate().map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]]).collect(),
        FAN => threes.map(|three| [three[1], three[2], indices[0]]).collect(),
        _ => Vec::new(),
    })
}
