//! The components and resources that describe a picture.
