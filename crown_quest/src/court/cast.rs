//! Who is at court.

use becalm::prelude::*;

use super::figure::{Courtier, Look};
use super::hats::*;
use super::heads::*;
use super::moves::*;
use super::props::*;
use crate::clay::*;

const FAIR: Paint = 0xfbd0ae;
const OLIVE: Paint = 0xe2ab7c;
const BRONZE: Paint = 0xbd7f52;
const UMBER: Paint = 0x8d5a3c;

const BLOND: Paint = 0xf2cf6b;
const GINGER: Paint = 0xdd7433;
const CHESTNUT: Paint = 0x6b4029;

const BLUE: Paint = 0x3c6fd1;
const TEAL: Paint = 0x23a5a0;
const PLUM: Paint = 0x7d47b8;

const fn member(name: &'static str, emote: Move, dance: Move, look: fn() -> Look) -> Courtier {
    Courtier { name, emote, dance, look }
}

/// The whole court, the King first.
pub static COURT: [Courtier; 20] = [
    member("the King", WAVE, JIG, || {
        let look = Look::new(FAIR, 0x5338ad, GOLD).girth(1.2).hair(tufts(SNOW).and(beard(SNOW, 0.05)));
        look.hat(coronet(0.5, 0.21)).wearing(cape(0xa32038)).holding(sceptre())
    }),
    member("the Queen", WAVE, SWAY, || {
        Look::new(UMBER, RUBY, GOLD)
            .robed()
            .hair(curls(INK))
            .hat(coronet(0.34, 0.33))
            .wearing(ruff(SNOW))
            .holding(flower(SNOW))
    }),
    member("the Jester", CHEER, JIG, || {
        let look = Look::new(FAIR, TEAL, GOLD).girth(0.9).hose(RUBY).hair(short_hair(GINGER));
        look.hat(fools_cap(RUBY, TEAL)).wearing(ruff(GOLD).and(buttons(RUBY)))
    }),
    member("the Wizard", BRANDISH, SWAY, || {
        Look::new(FAIR, BLUE, GOLD)
            .robed()
            .hair(tufts(SNOW).and(beard(SNOW, 0.22)))
            .hat(pointed(BLUE, GOLD))
            .holding(staff(0x7fe7f2))
    }),
    member("the Frog Prince", CHEER, JIG, || {
        let green = 0x79c24f;
        let look = Look::new(green, BLUE, SNOW).beast(frog(green), vec3(0.52, 0.195, -0.06));
        look.hat(coronet(0.24, 0.2)).wearing(ruff(SNOW).and(buttons(GOLD)))
    }),
    member("the Knight", BRANDISH, MARCH, || {
        Look::new(BRONZE, STEEL, BLUE)
            .girth(1.05)
            .hose(0x8793a3)
            .hat(helmet(RUBY))
            .holding(sword())
            .and_holding(shield(BLUE))
    }),
    member("the Princess", TWIRL, SWAY, || {
        Look::new(FAIR, ROSE, SNOW)
            .robed()
            .girth(0.92)
            .hair(long_hair(BLOND))
            .hat(hennin(ROSE))
            .holding(wand())
    }),
    member("the Cook", GIGGLE, JIG, || {
        Look::new(OLIVE, SNOW, RUBY)
            .girth(1.3)
            .hair(tufts(INK).and(moustache(INK)))
            .hat(toque())
            .wearing(buttons(INK))
            .holding(ladle())
    }),
    member("the Dragon", CHEER, MARCH, || {
        let red = 0xe9603f;
        let look = Look::new(red, red, red).girth(1.1).beast(dragon(red), Vec3::Y * 0.05);
        look.wearing(all([apron(0xffd98a), wings(0xffb13d), tail(red, 0.13)]))
    }),
    member("the Witch", GIGGLE, SWAY, || {
        Look::new(0xb5d98a, 0x47335f, GINGER)
            .robed()
            .hair(long_hair(GINGER))
            .hat(pointed(0x47335f, GINGER))
            .holding(broom())
    }),
    member("the Herald", BRANDISH, MARCH, || {
        Look::new(UMBER, GOLD, RUBY)
            .hose(RUBY)
            .hair(short_hair(INK))
            .hat(beret(RUBY, SNOW))
            .wearing(buttons(RUBY))
            .holding(trumpet())
    }),
    member("the Royal Cat", TWIRL, JIG, || {
        let fur = 0x8b8fa3;
        let look = Look::new(fur, PLUM, GOLD).beast(cat(fur), Vec3::X * 0.15);
        look.hat(coronet(0.2, 0.26)).wearing(tail(fur, 0.05).and(ruff(SNOW)))
    }),
    member("the Archer", BOW, JIG, || {
        Look::new(OLIVE, LEAF, WOOD)
            .girth(0.92)
            .hose(CHESTNUT)
            .hair(braids(CHESTNUT))
            .hat(woodland_cap())
            .holding(bow())
    }),
    member("the Bishop", BOW, SWAY, || {
        let look = Look::new(BRONZE, SNOW, GOLD).robed().girth(1.15).hair(tufts(STEEL));
        look.hat(mitre()).wearing(cape(PLUM)).holding(crook())
    }),
    member("the Guard", BRANDISH, MARCH, || {
        Look::new(FAIR, RUBY, SNOW)
            .hair(moustache(GINGER))
            .hat(bearskin())
            .wearing(buttons(GOLD))
            .holding(halberd())
    }),
    member("the Bard", BOW, SWAY, || {
        Look::new(BRONZE, GINGER, TEAL).hose(TEAL).hair(long_hair(INK)).hat(beret(TEAL, GOLD)).holding(lute())
    }),
    member("the Gardener", WAVE, JIG, || {
        Look::new(UMBER, 0x8fc9e8, LEAF)
            .hose(BLUE)
            .hair(braids(INK))
            .hat(straw_hat())
            .wearing(apron(LEAF))
            .holding(flower(GOLD))
    }),
    member("the Envoy", CHEER, MARCH, || {
        let look = Look::new(FAIR, 0x4d7186, WOOD).girth(1.25).hair(beard(GINGER, 0.12)).hat(horned_helmet());
        look.wearing(cape(CHESTNUT)).holding(hammer()).and_holding(shield(RUBY))
    }),
    member("the Scribe", GIGGLE, SWAY, || {
        Look::new(OLIVE, TEAL, SNOW)
            .robed()
            .hair(buns(STEEL).and(spectacles()))
            .holding(quill())
            .and_holding(book(RUBY))
    }),
    member("the Night Porter", WAVE, SWAY, || {
        Look::new(OLIVE, 0xa9b8f0, SNOW)
            .robed()
            .girth(1.1)
            .hair(tufts(SNOW).and(moustache(SNOW)))
            .hat(nightcap(BLUE))
            .holding(candle())
    }),
];
