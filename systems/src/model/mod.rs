//! glTF, the model builder, and the compiled model.

pub mod source;
