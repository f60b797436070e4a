//! The keys of a keyboard, by position.

use serde::Deserialize;

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key by its place on a US keyboard, whatever the layout prints on it: `W`, `A`, `S` and `D` always
        /// form a cluster. For what was typed, read `Input::text`.
        ///
        /// The names are those of the web's `KeyboardEvent.code`, with `A` for `KeyA`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
        #[serde(from = "String")]
        #[allow(missing_docs)]
        pub enum Key {
            $($key,)*
            /// Any key that has no name here.
            Other,
        }

        const NAMES: &[(&str, Key)] = &[$((stringify!($key), Key::$key)),*];
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    ArrowLeft ArrowRight ArrowUp ArrowDown Home End PageUp PageDown
    Space Enter Escape Tab Backspace Delete Insert CapsLock ContextMenu Pause
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight
    Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash Semicolon Quote Comma Period Slash
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
}

impl From<String> for Key {
    /// The key with this `KeyboardEvent.code`.
    fn from(code: String) -> Self {
        let name = code.trim_prefix("Key");
        NAMES.iter().find(|(known, _)| *known == name).map_or(Self::Other, |(_, key)| *key)
    }
}
