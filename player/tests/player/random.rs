use std::collections::BTreeMap;

use becalm::prelude::*;

#[test]
fn seed_42_gives_the_published_pcg_output() {
    let mut random = Random::new(42);
    let first = [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330, 0x83d2_f293, 0xbfa4_784b, 0xcbed_606e];
    assert_eq!(first.map(|_| random.u32()), first);
}

#[test]
fn every_order_of_a_shuffle_is_as_likely() {
    let mut random = Random::new(1);
    let mut seen = BTreeMap::<_, u32>::new();
    for _ in 0..6000 {
        let mut items = [0, 1, 2];
        random.shuffle(&mut items);
        *seen.entry(items).or_default() += 1;
    }
    assert_eq!(seen.len(), 6);
    assert!(seen.values().all(|count| count.abs_diff(1000) < 100), "{seen:?}");
}

#[test]
fn values_stay_in_range_and_directions_have_no_bias() {
    let mut random = Random::new(2);
    let mut sum = Vec3::ZERO;
    for _ in 0..4000 {
        assert!((-2.0..=3.0).contains(&random.range(-2.0..3.0)));
        assert!(random.below(7) < 7);
        let direction = random.direction();
        assert!(direction.is_normalized());
        sum += direction;
    }
    assert!(sum.length() / 4000.0 < 0.04);
    assert_eq!(random.pick::<u8>(&[]), None);
}
