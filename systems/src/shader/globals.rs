//! The named values that a shader declares, and which of them it reads.

use super::Shader;
use super::tokens::{self, Token};

/// One field of a shader's `struct Globals`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// What the game sets it by.
    pub name: String,
    /// Its WGSL type, as written.
    pub type_name: String,
    /// How many of a value's four numbers it takes.
    pub components: usize,
}

impl Global {
    /// Game time in seconds, which the engine sets.
    pub fn time() -> Self {
        Self { name: "time".to_owned(), type_name: "f32".to_owned(), components: 1 }
    }
}

/// The fields of `struct Globals` if there is one, or the line and text of a mistake in it.
pub(super) fn declared(tokens: &[Token]) -> Result<Option<Vec<Global>>, (u32, String)> {
    let Some(start) = tokens::find(tokens, &["struct", "Globals", "{"]) else { return Ok(None) };
    let body = tokens[start + 3..].split(|token| token.text == "}").next().unwrap_or_default();
    let fields = body.split(|token| token.text == ",").filter(|field| !field.is_empty());
    let fields = fields.map(field).collect::<Result<Vec<_>, _>>()?;
    if (1..=Shader::MAX_GLOBALS).contains(&fields.len()) {
        Ok(Some(fields))
    } else {
        let message =
            format!("`Globals` has {} fields, but takes 1 to {}", fields.len(), Shader::MAX_GLOBALS);
        Err((tokens[start].line, message))
    }
}

fn field(tokens: &[Token]) -> Result<Global, (u32, String)> {
    let Token { text: name, line } = tokens[0];
    let written: String = tokens[1..].iter().map(|token| token.text).collect();
    let components = match written.as_str() {
        ":f32" | ":i32" | ":u32" | ":bool" => 1,
        ":vec2f" | ":vec2<f32>" => 2,
        ":vec3f" | ":vec3<f32>" => 3,
        ":vec4f" | ":vec4<f32>" => 4,
        _ => {
            let rule = "a type (f32, i32, u32, bool, vec2f, vec3f or vec4f), then a comma";
            return Err((line, format!("the global `{name}` must be followed by a colon and {rule}")));
        }
    };
    Ok(Global { name: name.to_owned(), type_name: written[1..].to_owned(), components })
}

/// The fields that the text may read. Any use of `globals` but `globals.field` counts as reading them all.
pub(super) fn read(tokens: &[Token], fields: &[Global]) -> Vec<String> {
    let may_read = |field: &&Global| {
        tokens.iter().enumerate().filter(|(_, token)| token.text == "globals").any(|(at, _)| {
            match &tokens[at + 1..] {
                [dot, name, ..] if dot.text == "." => name.text == field.name,
                _ => true,
            }
        })
    };
    fields.iter().filter(may_read).map(|field| field.name.clone()).collect()
}
