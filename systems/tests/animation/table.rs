//! The transform table's allocator and change tracking.

use becalm_systems::frame::{Row, Table};

use crate::random::Dice;

#[test]
fn stretches_never_overlap_and_every_change_is_reported() {
    let (mut dice, mut table, mut held) = (Dice::new(9), Table::default(), Vec::<(u32, u32)>::new());
    for round in 1..300 {
        let (version, mut changed) = (table.version(), Vec::new());
        for _ in 0..dice.below(4) {
            if held.len() > 20 {
                let (first, count) = held.swap_remove(dice.below(held.len()));
                table.free(first, count);
            }
            let count = 1 + dice.below(300) as u32;
            let first = table.allocate(count);
            assert!(held.iter().all(|&(other, length)| other + length <= first || first + count <= other));
            assert!(
                table.rows()[first as usize..][..count as usize].iter().all(|row| *row == Row::default())
            );
            held.push((first, count));
            changed.extend(first..first + count);
        }
        for &(first, count) in held.iter().step_by(7) {
            let row = first + dice.below(count as usize) as u32;
            assert!(table.set(row, Row([round; 12])) && !table.set(row, Row([round; 12])));
            changed.push(row);
        }
        changed.sort_unstable();
        changed.dedup();
        assert_eq!(table.changed_since(version).flatten().collect::<Vec<_>>(), changed);
        assert_eq!(table.changed_since(table.version()).count(), 0);
    }
    held.drain(..).for_each(|(first, count)| table.free(first, count));
    let size = table.rows().len() as u32;
    assert!(size < 21 * 300, "freed rows were not used again");
    assert_eq!(
        (table.allocate(size + 1), table.rows().len() as u32),
        (0, size + 1),
        "free stretches were not joined"
    );
}

#[test]
#[should_panic(expected = "rows 2..4 of the transform table are not in use")]
fn freeing_twice_panics() {
    let mut table = Table::default();
    table.allocate(8);
    table.free(0, 3);
    table.free(2, 2);
}
