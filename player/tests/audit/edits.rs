//! Every kind of edit that can change the picture.

use becalm::prelude::*;

use crate::cast::{AWAY, Guide, OVERHEAD, Pace, PowerCut, Wardrobe, YONDER, chequer, font, shader};

/// What an edit works with. Two that start with equal dice make equal edits.
pub struct Hand<'w> {
    pub world: &'w mut World,
    pub dice: Random,
}

impl Hand<'_> {
    fn entity(&self, name: &str) -> Entity {
        self.world.find(name).unwrap()
    }

    fn of<T: Send + Sync + 'static>(&mut self, name: &str) -> &mut T {
        self.world.get_mut(self.entity(name)).unwrap()
    }

    fn the<T: 'static>(&mut self) -> &mut T {
        self.world.resource_mut()
    }

    fn renderer(&mut self, name: &str) -> &mut ModelRenderer {
        self.of(name)
    }

    fn wardrobe(&self) -> Wardrobe {
        self.world.resource::<Wardrobe>().clone()
    }

    fn material(&mut self, which: fn(Wardrobe) -> Handle<Material>, edit: impl FnOnce(&mut Material, f32)) {
        let (material, share) = (which(self.wardrobe()), self.dice.unit());
        self.the::<Assets>().edit(&material, |material| edit(material, share)).unwrap();
    }

    fn activate(&mut self, name: &str, active: bool) {
        self.world.set_active(self.entity(name), active).unwrap();
    }

    fn insert<T: Send + Sync + 'static>(&mut self, name: &str, component: T) {
        self.world.insert(self.entity(name), (component,)).unwrap();
    }

    fn remove<T: Send + Sync + 'static>(&mut self, name: &str) {
        drop(self.world.remove::<T>(self.entity(name)));
    }

    fn spawn<T: Send + Sync + 'static>(&mut self, name: &str, component: T, at: Vec3) {
        if self.world.find(name).is_none() {
            self.world.spawn((Name::new(name), component, Transform::from_translation(at)));
        }
    }

    fn despawn(&mut self, name: &str) {
        self.world.find(name).into_iter().for_each(|entity| self.world.despawn(entity).unwrap());
    }

    fn cut_power(&mut self, cut: bool) {
        self.the::<PowerCut>().0.store(cut, std::sync::atomic::Ordering::Relaxed);
        self.the::<Redraw>().request_draw();
    }

    fn near(&mut self, at: Vec3) -> Vec3 {
        at + self.dice.direction() * 0.5
    }

    fn color(&mut self) -> Color {
        Color::hex(self.dice.u32() & 0xff_ffff)
    }

    fn turn(&mut self) -> Quat {
        Quat::from_scaled_axis(self.dice.direction())
    }
}

pub type Change = fn(&mut Hand);

/// One kind of edit.
pub struct Edit {
    pub name: &'static str,
    pub make: Change,
    /// Puts back what would hide the effect of other edits.
    pub undo: Option<Change>,
    /// Whether it sets values, so that making it again changes nothing.
    pub is_repeatable: bool,
}

const fn set(name: &'static str, make: Change) -> Edit {
    Edit { name, make, undo: None, is_repeatable: true }
}

const fn toggle(name: &'static str, make: Change, undo: Change) -> Edit {
    Edit { name, make, undo: Some(undo), is_repeatable: true }
}

/// An edit that begins something anew each time.
const fn start(name: &'static str, make: Change) -> Edit {
    Edit { name, make, undo: None, is_repeatable: false }
}

/// The same, for what would cover for other edits until it is stopped.
const fn start_and_stop(name: &'static str, make: Change, stop: Change) -> Edit {
    Edit { undo: Some(stop), ..start(name, make) }
}

pub fn all() -> impl Iterator<Item = &'static Edit> {
    [PLACES, RENDERERS, POSES, ASSETS, LIGHTS, VIEW, EFFECTS].into_iter().flatten()
}

const PROP: Vec3 = Vec3::new(-2.5, 0.8, 1.0);
const RUNNER: Vec3 = Vec3::new(0.0, 0.8, 3.0);

const PLACES: &[Edit] = &[
    set("move", |h| h.of::<Transform>("Prop").translation = h.near(PROP)),
    set("turn", |h| h.of::<Transform>("Prop").rotation = h.turn()),
    set("move a parent", |h| h.of::<Transform>("Cart").translation = h.near(Vec3::Y * 0.5)),
    set("move a caster off screen", |h| h.of::<Transform>("Cloud").translation = h.near(OVERHEAD)),
    toggle(
        "mirror",
        |h| h.of::<Transform>("Prop").scale.x = -1.0,
        |h| h.of::<Transform>("Prop").scale.x = 1.0,
    ),
    toggle(
        "grow to a finer level of detail",
        |h| ["Ball", "King"].into_iter().for_each(|name| h.of::<Transform>(name).scale = Vec3::splat(3.0)),
        |h| ["Ball", "King"].into_iter().for_each(|name| h.of::<Transform>(name).scale = Vec3::ONE),
    ),
    toggle(
        "leave the picture",
        |h| h.of::<Transform>("Ball").translation = h.near(AWAY),
        |h| h.of::<Transform>("Ball").translation = h.near(vec3(-1.2, 0.8, 2.0)),
    ),
    toggle(
        "reorder blended surfaces",
        |h| h.of::<Transform>("Blue").translation.z = -0.7,
        |h| h.of::<Transform>("Blue").translation.z = -1.3,
    ),
    toggle(
        "change parent",
        |h| h.world.set_parent(h.entity("Prop"), h.entity("Dough")).unwrap(),
        |h| h.world.set_parent(h.entity("Prop"), h.entity("Cart")).unwrap(),
    ),
    start_and_stop("glide between fixed steps", |h| h.the::<Pace>().0 = 7.0, |h| h.the::<Pace>().0 = 0.0),
    toggle(
        "cut a glide short",
        |h| h.of::<Transform>("Runner").translation = h.near(RUNNER),
        |h| h.of::<Interpolated>("Runner").snap(),
    ),
    toggle("deactivate", |h| h.activate("Cloud", false), |h| h.activate("Cloud", true)),
    toggle("deactivate a parent", |h| h.activate("Cart", false), |h| h.activate("Cart", true)),
    toggle(
        "spawn",
        |h| h.spawn("Guest", ModelRenderer::new(h.wardrobe().cube), vec3(0.5, 1.0, 2.5)),
        |h| h.despawn("Guest"),
    ),
];

const RENDERERS: &[Edit] = &[
    set("tint", |h| h.renderer("Ball").tint = h.color()),
    set("shader values", |h| h.renderer("Chest").values.x = h.dice.unit()),
    toggle("fade a masked caster", |h| h.renderer("Veil").tint.a = 0.1, |h| h.renderer("Veil").tint.a = 1.0),
    toggle("disable", |h| h.renderer("King").enabled = false, |h| h.renderer("King").enabled = true),
    toggle(
        "stop casting",
        |h| h.renderer("Cloud").cast_shadows = false,
        |h| h.renderer("Cloud").cast_shadows = true,
    ),
    toggle(
        "stop receiving",
        |h| h.renderer("Dough").receive_shadows = false,
        |h| h.renderer("Dough").receive_shadows = true,
    ),
    toggle("hide a part", |h| h.renderer("Prop").hide("Top"), |h| h.renderer("Prop").show("Top")),
    toggle("hide a caster's part", |h| h.renderer("Cloud").hide("Top"), |h| h.renderer("Cloud").show("Top")),
    toggle(
        "swap a model",
        |h| h.renderer("Ball").model = h.wardrobe().tower,
        |h| h.renderer("Ball").model = h.wardrobe().ball,
    ),
    toggle(
        "swap a material",
        |h| h.renderer("Ball").material = Some(h.wardrobe().lace),
        |h| h.renderer("Ball").material = None,
    ),
];

const POSES: &[Edit] = &[
    start("play", |h| {
        let (clip, phase) = (*h.dice.pick(&["Run", "Dance", "Wave"]).unwrap(), h.dice.unit());
        h.of::<Animator>("King").play(clip).seek_phase(phase);
    }),
    start("crossfade", |h| _ = h.of::<Animator>("King").crossfade("Walk", 0.3)),
    start("add a layer", |h| _ = h.of::<Animator>("King").layer("arms").set_weight(0.5).play("Wave")),
    start("pose rate", |h| h.the::<PoseRate>().0 = *h.dice.pick(&[None, Some(7.0), Some(30.0)]).unwrap()),
    toggle(
        "stop a clock",
        |h| h.of::<Animator>("King").enabled = false,
        |h| h.of::<Animator>("King").enabled = true,
    ),
    set("move a piece", |h| {
        let at = h.near(Vec3::Y * 1.2);
        h.of::<Pieces>("Tower").piece("Top").set_position(Space::Model, at);
    }),
    set("turn a piece", |h| {
        let turn = h.turn();
        h.of::<Pieces>("Tower").piece("Top").set_rotation(Space::World, turn);
    }),
    toggle(
        "hide a piece",
        |h| _ = h.of::<Pieces>("Tower").piece("Base").hide(),
        |h| _ = h.of::<Pieces>("Tower").piece("Base").show(),
    ),
    toggle(
        "throw a piece in from afar",
        |h| _ = h.of::<Pieces>("Catapult").piece("Top").set_position(Space::World, vec3(0.5, 0.8, 2.5)),
        |h| _ = h.of::<Pieces>("Catapult").piece("Top").set_position(Space::World, AWAY),
    ),
    toggle(
        "take pieces away",
        |h| {
            let mut pieces = Pieces::default();
            pieces.piece("Top").set_scale(Vec3::splat(2.0));
            h.insert("Cloud", pieces);
        },
        |h| h.remove::<Pieces>("Cloud"),
    ),
    set("morph", |h| {
        let weight = h.dice.unit();
        h.of::<Morphs>("Dough").set(0, weight);
    }),
    toggle(
        "attach elsewhere",
        |h| h.insert("Rider", AttachedTo::joint("Base")),
        |h| h.insert("Rider", AttachedTo::joint("Top")),
    ),
];

const ASSETS: &[Edit] = &[
    set("recolour a material", |h| h.material(|w| w.paint, |paint, share| paint.base_color.g = share)),
    set("retexture a material", |h| {
        h.material(
            |w| w.paint,
            |paint, share| {
                paint.base_color_map = Some(std::sync::Arc::new(chequer((share * 255.0) as u8)).into());
            },
        );
    }),
    toggle(
        "cut more from a caster",
        |h| h.material(|w| w.lace, |lace, _| lace.alpha = AlphaMode::Mask(0.99)),
        |h| h.material(|w| w.lace, |lace, _| lace.alpha = AlphaMode::Mask(0.3)),
    ),
    toggle(
        "blend a material",
        |h| h.material(|w| w.lace, |lace, _| lace.alpha = AlphaMode::Blend),
        |h| h.material(|w| w.lace, |lace, _| lace.alpha = AlphaMode::Mask(0.3)),
    ),
    toggle(
        "blend half of a caster",
        |h| h.material(|w| w.pane, |pane, _| pane.alpha = AlphaMode::Blend),
        |h| h.material(|w| w.pane, |pane, _| pane.alpha = AlphaMode::Opaque),
    ),
    set("replace a mesh", |h| {
        let (ball, model) = (h.wardrobe().ball, Model::from(Shape::sphere(h.dice.range(0.3..0.8))));
        h.the::<Assets>().set(&ball, model);
    }),
    Edit {
        undo: Some(|h| {
            // Touching the renderer would give the load away.
            let late = h.world.get::<ModelRenderer>(h.entity("Late")).unwrap().model.clone();
            h.the::<Assets>().set(&late, Model::from(Shape::cone(0.4, 1.0)));
        }),
        ..start("finish a load", |h| {
            let never = h.the::<Assets>().load_bytes::<Model>("late.glb", []);
            h.despawn("Late");
            h.spawn("Late", ModelRenderer::new(never), vec3(-1.5, 0.5, -2.0));
        })
    },
    set("replace a sprite's texture", |h| {
        let (badge, texture) = (h.wardrobe().badge, chequer(h.dice.u32() as u8));
        h.the::<Assets>().set(&badge, texture);
    }),
    start("reload a font", |h| {
        // Each of the two in turn, so that the letters always differ.
        let is_first = h.world.remove_resource::<bool>().is_some();
        if !is_first {
            h.world.insert_resource(true);
        }
        let handle = h.wardrobe().font;
        h.the::<Assets>().set(&handle, font(is_first));
    }),
    set("set a global", |h| {
        let glow = h.dice.unit();
        h.the::<Globals>().set("glow", glow);
    }),
];

const LIGHTS: &[Edit] = &[
    set("turn the sun", |h| h.of::<Sun>("Sun").direction = h.near(Vec3::NEG_Y * 5.0)),
    set("dim the sun", |h| h.of::<Sun>("Sun").strength = h.dice.range(0.4..0.8)),
    toggle(
        "stop the sun's shadows",
        |h| h.of::<Sun>("Sun").shadows = false,
        |h| h.of::<Sun>("Sun").shadows = true,
    ),
    set("recolour a point light", |h| h.of::<PointLight>("Bulb").color = h.color()),
    set("move a point light", |h| h.of::<Transform>("Bulb").translation = h.near(vec3(-2.0, 2.5, 2.0))),
    toggle("switch a light off", |h| h.activate("Bulb", false), |h| h.activate("Bulb", true)),
    set("widen a spot", |h| h.of::<SpotLight>("Spot").outer = h.dice.range(0.45..0.8)),
    set("move a spot", |h| h.of::<Transform>("Spot").translation = h.near(vec3(-2.0, 6.0, 2.0))),
    toggle(
        "stop a spot's shadows",
        |h| h.of::<SpotLight>("Spot").shadows = false,
        |h| h.of::<SpotLight>("Spot").shadows = true,
    ),
    toggle(
        "spawn a spot",
        |h| h.spawn("Torch", SpotLight::default(), vec3(0.0, 1.0, 5.0)),
        |h| h.despawn("Torch"),
    ),
    set("ambient", |h| h.the::<Environment>().ambient_strength = h.dice.range(0.2..0.6)),
    toggle(
        "fog",
        |h| h.the::<Environment>().fog = Some(Fog { color: h.color(), start: 4.0, end: 25.0 }),
        |h| h.the::<Environment>().fog = None,
    ),
];

const VIEW: &[Edit] = &[
    set("move the camera", |h| h.of::<Transform>("Eye").translation = h.near(vec3(0.0, 5.0, 6.0))),
    set("zoom", |h| {
        h.of::<Camera>("Eye").projection = Projection::Perspective { fov_y: h.dice.range(0.7..0.9) }
    }),
    toggle(
        "look away",
        |h| *h.of("Eye") = Transform::from_xyz(0.0, 5.0, 6.0).looking_at(h.dice.direction() * 6.0),
        |h| *h.of("Eye") = Transform::from_xyz(0.0, 5.0, 6.0).looking_at(Vec3::ZERO),
    ),
    toggle(
        "slide to a line and a sprite",
        |h| h.of::<Transform>("Eye").translation = YONDER + vec3(0.0, 5.0, 6.0),
        |h| h.of::<Transform>("Eye").translation = vec3(0.0, 5.0, 6.0),
    ),
    toggle(
        "turn until two sprites change places",
        |h| *h.of("Eye") = Transform::from_xyz(0.0, 5.0, 6.0).looking_at(Vec3::X * 0.3),
        |h| *h.of("Eye") = Transform::from_xyz(0.0, 5.0, 6.0).looking_at(Vec3::X * -0.3),
    ),
    toggle("project", |h| *h.of("Eye") = Camera::orthographic(6.0), |h| *h.of("Eye") = Camera::default()),
    set("shorten the view", |h| h.of::<Camera>("Eye").far = h.dice.range(11.0..12.0)),
    set("flat sky", |h| *h.the() = Sky::Flat(h.color())),
    set("gradient sky", |h| {
        *h.the() = Sky::Gradient { zenith: h.color(), horizon: h.color(), ground: h.color() }
    }),
    toggle(
        "backdrop",
        |h| *h.the() = Sky::Backdrop(shader(include_str!("backdrop.wgsl"))),
        |h| {
            let drift = h.dice.unit();
            h.the::<Globals>().set("drift", drift);
        },
    ),
    set("exposure", |h| h.the::<Post>().exposure = h.dice.range(0.6..1.0)),
    toggle(
        "bloom",
        |h| *h.the() = Post { bloom: 0.5, bloom_threshold: 0.3, ..Post::default() },
        |h| h.the::<Post>().bloom = 0.0,
    ),
    set("resize", |h| h.the::<Canvas>().size = vec2(h.dice.range(80.0..110.0), 64.0).round()),
    toggle("pixel ratio", |h| h.the::<Canvas>().pixel_ratio = 1.25, |h| h.the::<Canvas>().pixel_ratio = 1.0),
    toggle(
        "cap the pixels",
        |h| h.the::<Quality>().max_render_pixels = Some(3000),
        |h| h.the::<Quality>().max_render_pixels = None,
    ),
    toggle("msaa", |h| h.the::<Quality>().msaa = true, |h| h.the::<Quality>().msaa = false),
    toggle(
        "cascade count",
        |h| h.the::<Quality>().cascades = h.dice.u32() % 5,
        |h| h.the::<Quality>().cascades = 2,
    ),
    set("cascade size", |h| h.the::<Quality>().cascade_size = 96 + h.dice.u32() % 64),
    set("shadow distance", |h| h.the::<Quality>().shadow_distance = h.dice.range(12.0..18.0)),
    set("spot size", |h| h.the::<Quality>().spot_size = 64 + h.dice.u32() % 32),
    toggle(
        "coarser levels",
        |h| h.the::<Quality>().detail_error = 8.0,
        |h| h.the::<Quality>().detail_error = 1.0,
    ),
    toggle(
        "a node's slot",
        |h| h.the::<NodeSlots>().set("blackout", &[1u8]),
        |h| h.the::<NodeSlots>().clear("blackout"),
    ),
    start_and_stop("request a draw", |h| h.cut_power(true), |h| h.cut_power(false)),
];

const EFFECTS: &[Edit] = &[
    toggle(
        "a gizmo",
        |h| h.the::<Guide>().0 = Some([h.near(vec3(-9.0, 1.0, 0.0)), h.near(vec3(9.0, 1.0, 1.0))]),
        |h| h.the::<Guide>().0 = None,
    ),
    set("a bar", |h| h.of::<Bar>("King").value = h.dice.unit()),
    set("a label", |h| h.of::<Label>("Sign").text = h.dice.below(100).to_string()),
    set("move a billboard", |h| h.of::<Transform>("Sign").translation = h.near(vec3(0.0, 0.8, -3.0))),
    set("resize a billboard", |h| h.of::<Billboard>("Sign").size = Vec2::splat(h.dice.range(0.8..1.6))),
    toggle("switch a sign off", |h| h.activate("Sign", false), |h| h.activate("Sign", true)),
    start_and_stop(
        "particles",
        |h| h.insert("Chest", Particles::burst(20).with_size(1.5, 0.1)),
        |h| h.remove::<Particles>("Chest"),
    ),
    start("a tween", |h| {
        let tween = Tween::new().scale_to(Vec3::splat(h.dice.range(0.6..1.4)), 0.2, Ease::Linear);
        h.insert("Chest", tween);
    }),
];
