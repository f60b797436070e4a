//! Reading and working the HUD by its labels, as tests do.

use super::{Hud, Kind, Node, Reply};

/// Why a control could not be worked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HudError {
    /// Nothing of that kind has the label.
    #[error("the HUD has no {kind} labelled \"{label}\"; it has {present:?}")]
    Missing {
        /// What was looked for.
        kind: &'static str,
        /// The label asked for.
        label: String,
        /// The labels of that kind that there are.
        present: Vec<String>,
    },
    /// The player could not work it either.
    #[error("\"{0}\" is disabled, or behind a modal panel")]
    Disabled(String),
}

impl Hud {
    /// Every node as of the last whole frame, each after its parent.
    pub fn nodes(&self) -> &[Node] {
        self.shown.nodes()
    }

    /// Every text on show, with the contents of fields, in the order described.
    pub fn texts(&self) -> Vec<&str> {
        self.nodes().iter().filter(|node| has_words(node)).map(|node| node.text.as_str()).collect()
    }

    /// Whether any text or label is exactly this.
    pub fn shows(&self, text: &str) -> bool {
        self.nodes().iter().any(|node| node.label == text || has_words(node) && node.text == text)
    }

    /// What a host sends when the player presses this button or toggle, or Enter in this field.
    pub fn press(&self, label: &str) -> Result<Reply, HudError> {
        self.control("button", Kind::is_pressable, label).map(|node| Reply::Press(node.id))
    }

    /// What a host sends when the player replaces the text of this field.
    pub fn enter_text(&self, label: &str, text: &str) -> Result<Reply, HudError> {
        let field = self.control("field", |kind| matches!(kind, Kind::Field { .. }), label)?;
        Ok(Reply::Type(field.id, text.into(), field.edit))
    }

    /// What a host sends when the player drags this slider to a value.
    pub fn slide(&self, label: &str, value: f32) -> Result<Reply, HudError> {
        let slider = self.control("slider", |kind| matches!(kind, Kind::Slider { .. }), label)?;
        Ok(Reply::Slide(slider.id, value, slider.edit))
    }

    fn control(&self, kind: &'static str, is_kind: fn(Kind) -> bool, label: &str) -> Result<&Node, HudError> {
        let disabled = self.shown.disabled();
        let controls = self.nodes().iter().filter(|node| is_kind(node.kind));
        match controls.clone().filter(|node| node.label == label).min_by_key(|node| disabled[&node.id]) {
            Some(node) if disabled[&node.id] => Err(HudError::Disabled(label.into())),
            Some(node) => Ok(node),
            None => {
                let present = controls.map(|node| node.label.clone()).collect();
                Err(HudError::Missing { kind, label: label.into(), present })
            }
        }
    }
}

fn has_words(node: &Node) -> bool {
    matches!(node.kind, Kind::Text | Kind::Heading | Kind::Field { .. })
}
