//! The animator, joints and pieces, and the systems from clock to skinning.
