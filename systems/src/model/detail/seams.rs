//! Keeps each simplified triangle on one island of its texture.
//!
//! A low-polygon character is nearly all seams, so a simplifier that may not cross them stops at a quarter of the
//! triangles. Where it does cross one, the triangle would show whatever lies between two islands.

use std::collections::HashMap;

use crate::model::geometry::Geometry;

/// Gives a corner that strayed to another island the coordinates of a corner that did not.
pub fn mend<'a>(part: &mut Geometry, twins: &[u32], levels: impl Iterator<Item = &'a mut Vec<u32>>) {
    let islands = islands(part, twins);
    let mut copies = HashMap::new();
    for triangle in levels.flat_map(|indices| indices.as_chunks_mut::<3>().0) {
        let corners = triangle.map(|vertex| vertex as usize);
        let [a, b, c] = corners.map(|vertex| islands[vertex]);
        let home = if b == c { b } else { a };
        for (index, vertex) in triangle.iter_mut().zip(corners).filter(|(_, vertex)| islands[*vertex] != home)
        {
            let distance = |other: &usize| part.rest[*other].distance_squared(part.rest[vertex]);
            let at_home = corners.into_iter().filter(|&corner| islands[corner] == home);
            if let Some(other) = at_home.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                *index = *copies.entry((vertex, home)).or_insert_with(|| part.copy_with_uv(vertex, other));
            }
        }
    }
}

/// For each vertex, one that stands for all that are joined to it with no jump in their coordinates.
fn islands(part: &Geometry, twins: &[u32]) -> Vec<u32> {
    fn leader(leaders: &mut [u32], mut vertex: u32) -> u32 {
        while leaders[vertex as usize] != vertex {
            leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
            vertex = leaders[vertex as usize];
        }
        vertex
    }
    let mut first_at = HashMap::new();
    let mut leaders: Vec<u32> = (twins.iter().zip(&part.surface).zip(0..))
        .map(|((twin, surface), vertex)| {
            *first_at.entry((twin, surface.uv.map(|uv| uv.map(f32::to_bits)))).or_insert(vertex)
        })
        .collect();
    for triangle in part.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| leader(&mut leaders, vertex));
        (leaders[b as usize], leaders[c as usize]) = (a, a);
    }
    (0..twins.len() as u32).map(|vertex| leader(&mut leaders, vertex)).collect()
}
