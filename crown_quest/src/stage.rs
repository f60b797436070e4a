//! The court takes turns on stage. The others wait in the wings with their clips running, and the engine skips them.

use becalm::prelude::*;

use crate::Screen;
use crate::clay::*;
use crate::court::{COURT, SEAT, clip};
use crate::look::Liveliness;

/// Out of the camera's sight, and too low to cast a shadow into it.
const WINGS: Vec3 = vec3(0.0, -500.0, 0.0);
const FADE_SECONDS: f32 = 0.3;
/// The King holds each long cue of his turn for this much longer.
const ROYAL_SECONDS: f64 = 7.0;

/// A clip, and for how many seconds it is played.
type Cue = (&'static str, f64);

/// The resource that says who is on stage, and what they do.
#[derive(Default)]
pub struct Stage {
    court: Vec<Entity>,
    show: Option<Show>,
}

struct Show {
    /// One courtier's turn.
    turn: &'static [Cue],
    /// How many cues have been given, over all turns.
    cues: usize,
    performer: usize,
    next_cue: Timer,
    /// When the performer sits down, and then when they hold still.
    sit: Timer,
    rest: Timer,
}

/// How a screen sets the stage.
pub struct Staging {
    pub screen: Screen,
    /// Of the dais, in metres.
    pub radius: f32,
    /// What each courtier does in turn, starting with the King.
    pub turn: &'static [Cue],
    /// The show comes to rest within this time.
    pub seconds: f64,
    pub pose_rate: Option<f32>,
}

impl Staging {
    /// Opens the show whenever the screen is entered, and closes it when it is left.
    pub fn add_to(self, app: &mut App) {
        let Self { screen, radius, turn, seconds, pose_rate } = self;
        let open =
            move |mut commands: Commands,
                  (mut assets, mut stage, mut rate): (ResMut<Assets>, ResMut<Stage>, ResMut<PoseRate>),
                  time: Res<Time>| {
                commands.spawn((
                    ModelRenderer::new(assets.add(Model::from(dais(radius)))),
                    DespawnOnExit(screen),
                ));
                let [next_cue, sit, rest] =
                    [0.0, seconds - 2.0, seconds - 0.5].map(|wait| Timer::once(wait).started(&time));
                stage.show = Some(Show { turn, cues: 0, performer: 0, next_cue, sit, rest });
                *rate = PoseRate(pose_rate);
            };
        app.on_enter(screen, open.named("set_stage")).on_exit(screen, close);
    }
}

impl Stage {
    /// The name of the courtier on stage.
    pub fn performer(&self) -> &'static str {
        self.show.as_ref().map_or("", |show| COURT[show.performer].name)
    }
}

/// A round dais under the performer's feet, with a throne.
fn dais(radius: f32) -> Shape {
    let [x, top, z] = SEAT.to_array();
    let post = rod(GOLD, [0.4, 0.05, z - 0.3], 0.05, [0.4, 1.15, z - 0.3], 0.04).and(ball(
        GOLD,
        [0.4, 1.22, z - 0.3],
        0.075,
    ));
    let throne = all([
        block(GOLD, [x, top / 2.0 - 0.04, z - 0.08], [0.8, top - 0.08, 0.52]),
        block(0xa32038, [x, top - 0.05, z - 0.06], [0.72, 0.1, 0.5]),
        block(0xa32038, [x, 0.7, z - 0.32], [0.76, 0.9, 0.1]),
        post.paired(),
    ]);
    let floor = all([
        drum(0x3b2a78, radius + 0.2, -0.34, -0.17),
        drum(0x5a44a8, radius, -0.17, -0.02),
        drum(0xc9304a, radius - 0.12, -0.02, 0.0),
    ]);
    all([
        floor,
        Shape::lathe(
            [vec2(radius + 0.012, -0.07), vec2(radius + 0.012, -0.005), vec2(radius - 0.1, -0.005)],
            96,
        )
        .colored(Color::hex(GOLD)),
        throne,
    ])
}

/// The event of a courtier's model being ready.
struct Moulded(Entity, Result<Model>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Stage>().add_startup_system(summon_court).add_system((dress_court, direct));
}

fn summon_court(mut commands: Commands, jobs: Jobs, mut stage: ResMut<Stage>) {
    for courtier in &COURT {
        let entity = commands.spawn((Name::new(courtier.name), Transform::from_translation(WINGS)));
        stage.court.push(entity);
        jobs.spawn(move || Moulded(entity, courtier.model()));
    }
}

fn dress_court(
    mut moulded: EventReader<Moulded>,
    mut assets: ResMut<Assets>,
    mut commands: Commands,
) -> Result<()> {
    for Moulded(entity, model) in moulded.read() {
        let model = model.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        commands
            .insert(*entity, (ModelRenderer::new(assets.add(model.clone())), Animator::playing(clip::IDLE)));
    }
    Ok(())
}

fn direct(
    time: Res<Time>,
    motion: Liveliness,
    mut stage: ResMut<Stage>,
    mut court: Query<(&mut Transform, &mut Animator)>,
) -> Result<()> {
    let Stage { court: members, show: Some(show) } = &mut *stage else { return Ok(()) };
    if court.len() < COURT.len() {
        // Some are still being moulded.
        return Ok(());
    }
    let is_lively = motion.is_lively();
    if !show.sit.is_finished() && (is_lively || show.cues == 0) && show.next_cue.tick(&time) {
        let (name, seconds) = show.turn[show.cues % show.turn.len()];
        if show.cues % show.turn.len() == 0 {
            court.get_mut(members[show.performer])?.0.translation = WINGS;
            show.performer = show.cues / show.turn.len() % COURT.len();
            let (place, animator) = court.get_mut(members[show.performer])?;
            place.translation = Vec3::ZERO;
            animator.play(clip::AWAY);
        }
        court.get_mut(members[show.performer])?.1.crossfade(name, FADE_SECONDS);
        show.next_cue =
            Timer::once(seconds + if show.performer == 0 && seconds > 3.0 { ROYAL_SECONDS } else { 0.0 });
        show.next_cue.restart(&time);
        show.cues += 1;
    }
    let (_, animator) = court.get_mut(members[show.performer])?;
    if show.sit.tick(&time) {
        animator.crossfade(clip::SEATED, 0.6);
    }
    if !is_lively && !animator.is_paused() {
        animator.play(clip::IDLE);
    }
    show.rest.tick(&time);
    if show.rest.is_finished() || !is_lively {
        animator.pause()
    } else {
        animator.resume()
    }
    Ok(())
}

fn close(mut stage: ResMut<Stage>, mut court: Query<(&mut Transform, &mut Animator)>) {
    if let Some((place, animator)) =
        stage.show.take().and_then(|show| court.find_mut(stage.court[show.performer]))
    {
        place.translation = WINGS;
        animator.resume();
    }
}
