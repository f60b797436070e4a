use becalm::Harness;
use becalm::prelude::*;
use clap::Parser;

fn options(pairs: &[(&str, &str)]) -> Result<Options> {
    Options::from_pairs(pairs.iter().map(|&(name, value)| (name.into(), value.into())))
}

#[derive(Parser)]
struct GameWithSubcommands {
    #[command(subcommand)]
    command: Option<Solve>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Subcommand)]
enum Solve {
    Solve,
}

#[test]
fn flags_and_a_url_s_hash_mean_the_same() {
    let line = "game --always-draw --size 64X48 --threads 3 --param level=a=b";
    let hash = [("always-draw", ""), ("size", "64x48"), ("threads", "3"), ("level", "a=b")];
    assert_eq!(GameWithSubcommands::parse_from(line.split(' ')).options, options(&hash).unwrap());
    assert!(GameWithSubcommands::parse_from(["game", "solve"]).command.is_some());
}

#[test]
fn a_value_that_does_not_fit_says_what_would() {
    for (name, value, advice) in [
        ("size", "wide", "1280x720"),
        ("size", "0x10", "from 1 to 16384"),
        ("threads", "-1", "from 1 to 256"),
        ("perf", "maybe", "`true` or `false`"),
    ] {
        let error = format!("{:#}", options(&[(name, value)]).unwrap_err());
        assert!(error.contains(name) && error.contains(value) && error.contains(advice), "{error}");
    }
}

#[test]
fn a_launch_parameter_parses_or_names_itself() {
    let options = options(&[("level", "12"), ("lives", "many")]).unwrap();
    assert_eq!(options.param::<u32>("level").unwrap(), Some(12));
    assert_eq!(options.param::<u32>("absent").unwrap(), None);
    assert!(
        options
            .param::<u32>("lives")
            .unwrap_err()
            .to_string()
            .contains("`many` does not fit launch parameter `lives`")
    );
}

#[test]
fn the_random_resource_follows_its_launch_parameter_unless_the_game_has_its_own() {
    let random = |app: &mut App| Harness::without_gpu(app).unwrap().resource::<Random>().clone();
    let seeded = options(&[("random-seed", "9")]).unwrap();
    assert_eq!(random(&mut App::new("A")), Random::new(0));
    assert_eq!(random(App::new("B").set_options(seeded.clone())), Random::new(9));
    assert_eq!(random(App::new("C").set_options(seeded).insert_resource(Random::new(4))), Random::new(4));
}
