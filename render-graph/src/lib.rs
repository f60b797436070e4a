//! Becalm's wgpu render graph, whose nodes skip themselves.
