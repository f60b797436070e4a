//! Nodes, scenes and skins.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use gltf::json;
use serde::Deserialize;

use super::Reader;
use super::document::{Element, extension};
use crate::asset::limits;
use crate::model::check::find;
use crate::model::source::{Node, Skin, Source, SourceScene};

#[derive(Deserialize)]
struct Instancing {
    attributes: BTreeMap<String, json::Index<json::Accessor>>,
}

impl Reader<'_> {
    /// Needs the source's meshes.
    pub fn read_nodes(&self, source: &mut Source) -> Result<()> {
        let document = self.document;
        source.nodes = document.nodes.try_map(|node| self.node(node, source))?;
        let is_sheared = |&index: &usize| {
            let matrix =
                document.nodes[index].matrix.as_ref().map(Mat4::from_cols_array).map(Mat3::from_mat4);
            let slack = source.nodes[index].scale.abs().max_element() * 1e-3;
            matrix.is_some_and(|matrix| !matrix.abs_diff_eq(source.nodes[index].rest().matrix3.into(), slack))
        };
        if let Some(index) = (0..source.nodes.len()).find(is_sheared) {
            let node = source.node_label(index);
            source.notes.push(format!(
                "shear is left out, as in the matrix of {node}: glTF allows none; apply the transform before exporting"
            ));
        }
        for parent in 0..document.nodes.len() {
            document.nodes.with(parent, |node| {
                for child in node.children.iter().flatten().map(json::Index::value) {
                    find(&source.nodes, "node", child)?;
                    if let Some(other) = source.nodes[child].parent.replace(parent).filter(|&other| other != parent) {
                        let (child, other) = (source.node_label(child), source.node_label(other));
                        bail!("its child {child} is already a child of {other}: a node has one parent, and no cycle");
                    }
                }
                Ok(())
            })?;
        }

        source.scenes = document.scenes.try_map(|scene| {
            Ok(SourceScene {
                name: scene.name().to_owned(),
                roots: scene.nodes.clone(),
                extras: scene.extras.clone().map(Into::into),
            })
        })?;
        source.roots = match document.scene {
            None if document.scenes.is_empty() => {
                (0..source.nodes.len()).filter(|&node| source.nodes[node].parent.is_none()).collect()
            }
            scene => document.scenes.with(scene.unwrap_or(0), |scene| Ok(scene.nodes.clone()))?,
        };
        Ok(())
    }

    fn node(&self, node: &json::Node, source: &Source) -> Result<Node> {
        let (scale, rotation, translation) = match node.matrix {
            Some(matrix) => decompose(Mat4::from_cols_array(&matrix)),
            None => (
                node.scale.map_or(Vec3::ONE, Vec3::from),
                node.rotation.map_or(Quat::IDENTITY, |rotation| unit(rotation.0.into())),
                node.translation.map_or(Vec3::ZERO, Vec3::from),
            ),
        };
        let mesh = node.mesh.map(|mesh| mesh.value());
        let mut morph_weights = Vec::new();
        if let Some(mesh) = mesh {
            let targets = find(&source.meshes, "mesh", mesh)?.primitives.iter().map(|p| p.morphs.len()).max();
            let given = node.weights.iter().chain(&self.document.meshes[mesh].weights).next();
            let count = self.budget.spend(targets.unwrap_or(0) as u64, 4)?;
            morph_weights
                .extend(given.into_iter().flatten().copied().chain(std::iter::repeat(0.0)).take(count));
        }
        let skin = node.skin.map(|skin| skin.value());
        Ok(Node { translation, rotation, scale, mesh, skin, morph_weights, ..Node::named(node.name()) })
    }

    /// Gives each copy that `EXT_mesh_gpu_instancing` lists a node of its own.
    pub fn spread_instances(&self, source: &mut Source) -> Result<()> {
        for parent in 0..self.document.nodes.len() {
            self.document.nodes.with(parent, |node| {
                let extensions = node.extensions.as_ref().map(|extensions| &extensions.others);
                let Some(Instancing { attributes }) = extension(extensions, "EXT_mesh_gpu_instancing")?
                else {
                    return Ok(());
                };
                let read = |name: &str, width: usize| {
                    let values = attributes.get(name).map(|&index| {
                        self.floats(index, |numbers| {
                            ensure!(numbers.width == width, "it is of the wrong type for {name}");
                            Ok(numbers.values)
                        })
                    });
                    values.unwrap_or(Ok(Vec::new()))
                };
                let (translations, rotations, scales) =
                    (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
                let (translations, rotations, scales) =
                    (translations.as_chunks().0, rotations.as_chunks().0, scales.as_chunks().0);
                let count = translations.len().max(rotations.len()).max(scales.len());
                limits::ELEMENTS.check(source.nodes.len() + count)?;
                let Node { mesh, morph_weights, .. } = source.nodes[parent].clone();
                self.budget.spend(count as u64, morph_weights.len() * 4)?;
                source.nodes[parent].mesh = None;
                source.nodes.extend((0..count).map(|copy| Node {
                    parent: Some(parent),
                    translation: translations.get(copy).map_or(Vec3::ZERO, |&v| Vec3::from_array(v)),
                    rotation: rotations.get(copy).map_or(Quat::IDENTITY, |&v| unit(Vec4::from_array(v))),
                    scale: scales.get(copy).map_or(Vec3::ONE, |&v| Vec3::from_array(v)),
                    mesh,
                    morph_weights: morph_weights.clone(),
                    ..Node::named("")
                }));
                Ok(())
            })?;
        }
        Ok(())
    }

    pub fn skin(&self, skin: &json::Skin) -> Result<Skin> {
        let joints: Vec<usize> = skin.joints.iter().map(json::Index::value).collect();
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(matrices) => self.floats(matrices, |numbers| {
                Ok(numbers.elements::<16>()?.iter().take(joints.len()).map(Mat4::from_cols_array).collect())
            })?,
            None => vec![Mat4::IDENTITY; self.budget.spend(joints.len() as u64, size_of::<Mat4>())?],
        };
        Ok(Skin { joints, inverse_binds })
    }
}

/// Leaves what cannot be normalized for the check to refuse.
fn unit(rotation: Vec4) -> Quat {
    Quat::from_vec4(rotation.try_normalize().unwrap_or(rotation))
}

/// Scale, rotation and translation. Unlike glam's, it copes with an axis that is scaled to nothing.
fn decompose(matrix: Mat4) -> (Vec3, Quat, Vec3) {
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec4::truncate);
    let mut scale = Vec3::from(columns.map(Vec3::length));
    let mut axes = columns.map(Vec3::normalize_or_zero);
    let first = axes.iter().position(|axis| *axis != Vec3::ZERO).unwrap_or(0);
    let [a, b, c] = [first, (first + 1) % 3, (first + 2) % 3];
    axes[a] = axes[a].normalize_or(Vec3::X);
    axes[b] = axes[b].normalize_or(axes[c].cross(axes[a]).normalize_or(axes[a].any_orthonormal_vector()));
    axes[c] = axes[c].normalize_or(axes[a].cross(axes[b]));
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        (axes[0], scale.x) = (-axes[0], -scale.x);
    }
    let rotation = Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2]));
    (scale, unit(rotation.into()), matrix.w_axis.truncate())
}
