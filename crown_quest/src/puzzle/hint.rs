//! The next step, shown on the board and put into a sentence.

use super::{Board, Cell, Cells, Deduction, Grade, Kind, Reason, TooTangled, Unit};

/// What to show a player who is stuck.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    /// The explanation. It calls `focus` "lit" and the cells to act on "ringed".
    pub sentence: String,
    /// The cells that the reasoning is about.
    pub focus: Cells,
    /// Where to put a crown.
    pub crown: Option<Cell>,
    /// What to cross out.
    pub crosses: Cells,
    /// Crosses to take back.
    pub mistakes: Cells,
}

impl Board {
    /// The next step from the player's marks, or `None` if the board is solved or the crowns lead nowhere.
    pub fn hint(&self, crowns: Cells, crosses: Cells) -> Result<Option<Hint>, TooTangled> {
        let Some(solution) = self.solution(crowns, crosses)? else {
            return Ok(self.solution(crowns, Cells::default())?.map(|solution| Hint {
                sentence: "Take back the ringed cross: that cell can still hold a crown.".into(),
                mistakes: (solution & crosses).iter().take(1).collect(),
                ..Hint::default()
            }));
        };
        let Some(next_crown) = (solution - crowns).iter().next() else {
            return Ok(None);
        };
        let open = self.cells() - crowns - crosses;
        let overlooked = |crown| (crown, self.ruled_out_by(crown) & open);
        let hint = match crowns.iter().map(overlooked).find(|(_, cells)| !cells.is_empty()) {
            Some((crown, crosses)) => Hint {
                sentence: "Cross out the ringed cells: each touches the lit crown or shares its row, column or realm."
                    .into(),
                focus: crown.into(),
                crosses,
                ..Hint::default()
            },
            None => match self.deduce(open, Grade::Monarch) {
                Some(step) => self.explain(step, open),
                None => Hint {
                    sentence: "No simple step is left, but a crown on the ringed cell leads to a solution.".into(),
                    crown: Some(next_crown),
                    ..Hint::default()
                },
            },
        };
        Ok(Some(hint))
    }

    fn explain(&self, step: Deduction, open: Cells) -> Hint {
        let (sentence, focus) = match &step.reason {
            Reason::LastCell(unit) => (
                format!("The ringed cell is the last one free in {}, so it takes the crown.", name(&[*unit])),
                vec![*unit],
            ),
            Reason::Smothers(unit) => (
                format!("A crown on a ringed cell would leave no room for one in {}.", name(&[*unit])),
                vec![*unit],
            ),
            Reason::Confined { inner, outer } => {
                let crowns = if inner.len() == 1 { "crown" } else { "crowns" };
                let places = match outer[0].kind {
                    Kind::Realm if outer.len() == 1 => "one realm".into(),
                    Kind::Realm => format!("just {} realms", outer.len()),
                    _ => name(outer),
                };
                let sentence = format!(
                    "The {crowns} of {} must stand in {places}, so no other crown can: cross out the ringed cells.",
                    name(inner)
                );
                (sentence, inner.clone())
            }
        };
        let whole: Cells = focus.into_iter().map(|unit| self.cells_of(unit)).collect();
        let focus = if step.crown.is_some() { whole } else { whole & open };
        Hint { sentence, focus, crown: step.crown, crosses: step.crosses, mistakes: Cells::default() }
    }
}

/// "row 3", "columns 1, 2 and 5" or "the lit realm". Realms are never named by colour.
fn name(units: &[Unit]) -> String {
    let noun = match units[0].kind {
        Kind::Realm if units.len() == 1 => return "the lit realm".into(),
        Kind::Realm => return format!("the {} lit realms", units.len()),
        Kind::Row => "row",
        Kind::Column => "column",
    };
    let numbers: Vec<_> = units.iter().map(|unit| (unit.index + 1).to_string()).collect();
    match &numbers[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{noun}s {} and {last}", rest.join(", ")),
        _ => format!("{noun} {}", numbers.concat()),
    }
}
