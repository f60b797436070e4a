//! The road, the pads and the props, which the level only marks.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use becalm::prelude::*;
use serde::Deserialize;

use crate::field::Field;

/// A node's extras.
#[derive(Deserialize)]
pub struct Dressing {
    /// What stands there.
    prop: Option<Prop>,
    /// How many, if they are strewn about, and within how many metres.
    strew: Option<(u32, f32)>,
    /// Whether it is ground, which casts no shadow.
    #[serde(default)]
    ground: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Prop {
    Pine,
    Oak,
    Rock,
    Flowers,
    Cave,
    Keep,
}

/// Gives a level that has just opened its scenery, as children of its nodes, so that a reload clears it.
pub fn dress(
    mut opened: EventReader<LevelOpened>,
    (field, hierarchy): (Res<Field>, Hierarchy),
    (extras, mut renderers): (Query<&Extras>, Query<&mut ModelRenderer>),
    mut assets: ResMut<Assets>,
    mut commands: Commands,
) -> Result<()> {
    let Some(&LevelOpened { root }) = opened.read().last() else { return Ok(()) };
    let (mut models, mut random) = (BTreeMap::new(), Random::new(3));
    for node in hierarchy.descendants(root) {
        let Some(extras) = extras.find(node) else { continue };
        let dressing: Dressing = extras.read().with_context(|| hierarchy.describe(node))?;
        if dressing.ground {
            renderers.get_mut(node)?.cast_shadows = false;
        }
        let Some(prop) = dressing.prop else { continue };
        let model = models.entry(prop).or_insert_with(|| assets.add(Model::from(prop.shape())));
        let Some((count, radius)) = dressing.strew else {
            commands.insert(node, (ModelRenderer::new(model.clone()),));
            continue;
        };
        for seed in 0..count {
            // A sunflower's spiral keeps them apart.
            let reach = radius * (seed as f32 / count as f32).sqrt();
            let place =
                Transform::from_translation(Quat::from_rotation_y(seed as f32 * 2.4) * Vec3::X * reach)
                    .with_rotation(Quat::from_rotation_y(random.range(0.0..TAU)))
                    .with_scale(Vec3::splat(random.range(0.7..1.15)));
            let shade = Color::linear(random.range(0.75..1.2), random.range(0.85..1.1), 1.0);
            commands.spawn_child(node, (place, ModelRenderer::new(model.clone()).with_tint(shade)));
        }
    }
    let road = hierarchy.find_under(root, "Road").context("the level has no `Road`")?;
    let paving = ModelRenderer::new(assets.add(Model::from(paving(&field)))).without_casting();
    commands.insert(road, (paving,));
    Ok(())
}

fn paving(field: &Field) -> Shape {
    let ribbon = |width: f32, depth: f32, color: u32| {
        let stretches = field.road.windows(2).map(|ends| {
            let middle = Transform::from_translation(ends[0].midpoint(ends[1])).looking_at(ends[1]);
            Shape::cuboid(vec3(width, depth, ends[0].distance(ends[1]))).transformed(middle.to_affine())
        });
        let corners = field.road[1..].iter().map(|&corner| Shape::cylinder(width / 2.0, depth).at(corner));
        stretches.chain(corners).collect::<Shape>().colored(Color::hex(color))
    };
    let pad =
        cut(&[(1.12, 0.0), (1.05, 0.1)], 8, 0x7d8087).and(cut(&[(0.85, 0.0), (0.85, 0.12)], 8, 0xb9bcc0));
    let pads = field.pads.iter().map(|&at| pad.clone().at(at)).collect();
    ribbon(2.4, 0.04, 0xa98b57).and(ribbon(2.0, 0.08, 0xdcc08a)).and(pads)
}

/// A closed solid with flat sides, from its radius at each height.
pub fn cut(rings: &[(f32, f32)], sides: u32, color: u32) -> Shape {
    let [bottom, top] = [rings[0].1, rings[rings.len() - 1].1].map(|height| (0.0, height));
    let mut profile = [&[bottom], rings, &[top]].concat();
    profile.dedup();
    Shape::lathe(profile.into_iter().map(Vec2::from), sides).faceted().colored(Color::hex(color))
}

impl Prop {
    fn shape(self) -> Shape {
        let trunk = || cut(&[(0.17, 0.0), (0.12, 1.0)], 5, 0x7a5335);
        let lump = |color| cut(&[(0.5, -0.8), (1.0, -0.2), (0.85, 0.5), (0.3, 0.9)], 6, color);
        match self {
            Self::Pine => [(0.95, 0.5, 0x2c7049), (0.75, 1.15, 0x358052), (0.5, 1.8, 0x43925b)]
                .into_iter()
                .map(|(radius, base, color)| cut(&[(radius, base), (0.0, base + 1.2)], 7, color))
                .fold(trunk(), Shape::and),
            Self::Oak => {
                let bough = lump(0x8cc152).scaled(Vec3::splat(0.55)).at(vec3(0.65, 1.3, 0.3));
                trunk().and(lump(0x6cae45).scaled(Vec3::splat(0.9)).at(Vec3::Y * 1.6)).and(bough)
            }
            Self::Rock => lump(0x9a9da3).scaled(vec3(0.6, 0.5, 0.45)).rotated(Quat::from_rotation_z(0.3)),
            Self::Flowers => {
                let bloom = |color| cut(&[(0.0, 0.05), (0.1, 0.2), (0.0, 0.24)], 4, color);
                bloom(0xfff6e0).at(Vec3::X * 0.3).around(2).and(bloom(0xffd23f).at(Vec3::Z * 0.25))
            }
            Self::Cave => {
                let mouth = Shape::dome(1.25).scaled(vec3(0.5, 1.4, 1.0)).at(Vec3::X * 1.15);
                let flanks = lump(0x777b86).scaled(vec3(1.3, 1.5, 0.9)).at(vec3(0.7, 0.4, 1.8));
                let hill = lump(0x666a76).scaled(vec3(1.6, 2.4, 2.2)).at(Vec3::Y * 0.6);
                let both = flanks.clone().and(flanks.scaled(vec3(1.0, 0.8, -1.0)));
                hill.and(both).and(mouth.colored(Color::hex(0x120d1c)))
            }
            Self::Keep => {
                let tower = |radius: f32, height: f32| {
                    let roof = cut(&[(radius * 1.35, height), (0.0, height + radius * 2.4)], 8, 0xd4503c);
                    cut(&[(radius * 1.1, 0.0), (radius, height)], 8, 0xeee6d6).and(roof)
                };
                let walls =
                    Shape::cuboid(vec3(3.0, 1.8, 3.0)).at(Vec3::Y * 0.9).colored(Color::hex(0xd3c9b5));
                let gate = Shape::capsule(0.6, 1.6).scaled(vec3(0.2, 1.0, 1.0)).at(Vec3::X * -1.5);
                let corners = tower(0.52, 2.4).at(vec3(1.5, 0.0, 1.5)).around(4);
                walls.and(corners).and(tower(0.9, 3.5)).and(gate.colored(Color::hex(0x5b3a22)))
            }
        }
    }
}
