//! Everything that a game makes and drops. Each time it has new names and content, so no cache has seen it.

use std::path::Path;

use becalm::prelude::*;

use crate::files;

/// What an act works with. All that it makes hangs under `root`, which goes when the act next comes round.
pub struct Hand<'a> {
    pub world: &'a mut World,
    pub dice: &'a mut Random,
    pub root: Entity,
    /// How many acts came before.
    pub serial: usize,
    pub folder: &'a Path,
}

/// Despawns its entity when it fires.
pub struct Fuse(pub Timer);

/// A panel in the HUD.
pub struct Banner {
    pub title: String,
    pub image: Handle<Image>,
}

/// The event of a job having made an entity's shape.
pub struct Baked(pub Entity, pub Shape);

impl Hand<'_> {
    /// A named child of the root, somewhere in view.
    fn spawn(&mut self, bundle: impl Bundle) -> Result<Entity> {
        let place = Transform::from_translation(self.dice.direction() * 2.0);
        let name = Name::new(format!("Thing {:08x}", self.dice.u32()));
        let entity = self.world.spawn_child(self.root, (name, place))?;
        self.world.insert(entity, bundle)?;
        Ok(entity)
    }

    fn assets(&mut self) -> &mut Assets {
        self.world.resource_mut()
    }

    fn color(&mut self) -> Color {
        Color::hex(self.dice.u32() & 0xff_ffff)
    }

    fn shape(&mut self) -> Shape {
        Shape::cube(self.dice.range(0.4..0.8))
    }

    fn cube(&mut self) -> ModelRenderer {
        let model = Model::from(self.shape());
        ModelRenderer::new(self.assets().add(model))
    }

    fn texture(&mut self) -> Result<Texture> {
        Texture::from_rgba([16, 16], self.dice.u32().to_le_bytes().repeat(256))
    }
}

pub const ALL: &[fn(&mut Hand) -> Result<()>] = &[
    characters, props, pieces, particles, signs, tweens, timers, lights, materials, shaders, hud, sounds,
    jobs, loads,
];

fn characters(hand: &mut Hand) -> Result<()> {
    let figure = hand.world.resource::<Handle<Model>>().clone();
    for clip in ["Walk", "Run", "Dance"] {
        let mut animator = Animator::playing("Idle").with_event(clip, 0.1, "step");
        animator.crossfade(clip, 0.5).seek_phase(hand.dice.unit());
        animator.layer("arms").set_weight(0.5).play("Wave");
        let character =
            hand.spawn((ModelRenderer::new(figure.clone()), animator, Interpolated::default()))?;
        let sword = hand.cube();
        hand.world.spawn_child(character, (sword, AttachedTo::joint("Hand.R"), Transform::IDENTITY))?;
    }
    Ok(())
}

fn props(hand: &mut Hand) -> Result<()> {
    let (cube, mut last) = (hand.cube(), hand.root);
    for index in 0..40 {
        let tint = hand.color();
        let prop = hand.spawn((cube.clone().with_tint(tint),))?;
        hand.world.set_parent(prop, if index % 2 == 0 { hand.root } else { last })?;
        hand.world.set_active(prop, index % 7 > 0)?;
        last = prop;
    }
    Ok(())
}

fn pieces(hand: &mut Hand) -> Result<()> {
    let mut builder = ModelBuilder::new("Tower");
    let base = builder.joint("Base", None, Vec3::ZERO);
    let top = builder.joint("Top", base, Vec3::Y);
    builder.add(base, hand.shape()).add(top, hand.shape().at(Vec3::Y));
    let tower = hand.assets().add(builder.build()?);
    (0..4).try_for_each(|_| hand.spawn((ModelRenderer::new(tower.clone()), Pieces::default())).map(drop))
}

fn particles(hand: &mut Hand) -> Result<()> {
    let texture = hand.texture()?;
    let texture = hand.assets().add(texture);
    hand.spawn((Particles::stream(20.0).with_lifetime(0.3..0.3).with_texture(texture, 1.0),))?;
    (0..8).try_for_each(|_| {
        hand.spawn((Particles::burst(20).with_lifetime(0.1..0.4).then_despawn(),)).map(drop)
    })
}

fn signs(hand: &mut Hand) -> Result<()> {
    let texture = hand.texture()?;
    let billboard = Billboard::new(hand.assets().add(texture), Vec2::ONE);
    let label = Label::above(1.3, format!("{:016b}", hand.serial));
    (0..4).try_for_each(|_| hand.spawn((billboard.clone(), Bar::above(1.0), label.clone())).map(drop))
}

fn tweens(hand: &mut Hand) -> Result<()> {
    let cube = hand.cube();
    for index in 0..12 {
        let tween = Tween::new().move_to(hand.dice.direction(), 0.3, Ease::Out).and().tint_to(
            hand.color(),
            0.2,
            Ease::In,
        );
        let tween = match index % 3 {
            0 => tween,
            1 => tween.forever(),
            _ => tween.then_despawn(),
        };
        hand.spawn((cube.clone(), tween))?;
    }
    Ok(())
}

fn timers(hand: &mut Hand) -> Result<()> {
    (0..20).try_for_each(|_| hand.spawn((Fuse(Timer::once(0.25)),)).map(drop))
}

fn lights(hand: &mut Hand) -> Result<()> {
    let color = hand.color();
    hand.spawn((PointLight { color, ..PointLight::default() },))?;
    hand.spawn((SpotLight::default(),)).map(drop)
}

fn materials(hand: &mut Hand) -> Result<()> {
    let cube = hand.cube();
    for alpha in [AlphaMode::Opaque, AlphaMode::Blend] {
        let material = Material { alpha, ..std::sync::Arc::new(hand.texture()?).into() };
        let material = hand.assets().add(material);
        hand.spawn((cube.clone().with_material(material),))?;
    }
    Ok(())
}

fn shaders(hand: &mut Hand) -> Result<()> {
    let text = include_str!("pulse.wgsl").replace("1.000000", &format!("1.{:06}", hand.serial));
    let material = Material { shader: Some(Shader::new("pulse.wgsl", &text)?.into()), ..Material::default() };
    let cube = hand.cube().with_material(hand.assets().add(material));
    hand.spawn((cube,)).map(drop)
}

fn hud(hand: &mut Hand) -> Result<()> {
    let color = hand.color();
    let image = hand.assets().add(Image::from_fn(8, 8, |_| color)?);
    hand.spawn((Banner { title: format!("{:016b}", hand.serial), image },)).map(drop)
}

fn sounds(hand: &mut Hand) -> Result<()> {
    let pitch = hand.dice.range(1000.0..2000.0);
    let sound = hand.assets().add(Sound::from_fn(0.05, |seconds| (seconds * pitch).sin()));
    let audio = hand.world.resource_mut::<Audio>();
    audio.stop_all();
    audio.play(&sound).looped();
    audio.play(&sound);
    hand.spawn((sound,)).map(drop)
}

fn jobs(hand: &mut Hand) -> Result<()> {
    let (entity, side) = (hand.spawn(())?, hand.dice.range(0.4..0.8));
    hand.world.jobs().spawn(move || Baked(entity, Shape::cube(side)));
    Ok(())
}

fn loads(hand: &mut Hand) -> Result<()> {
    let [model, picture] = files::write(hand.folder, hand.serial)?;
    let (model, picture) = (hand.assets().load(&model), hand.assets().load(&picture));
    hand.spawn((ModelRenderer::new(model), Billboard::new(picture, Vec2::ONE))).map(drop)
}
