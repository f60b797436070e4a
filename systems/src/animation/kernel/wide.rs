//! Vectors, quaternions and matrices with eight lanes to a number.
//!
//! All of it is inlined by force and uses loops, not closures: code that ends up outside a dispatched function
//! is compiled without its instruction set.

#![expect(clippy::needless_range_loop, reason = "iterator adapters are not certain to be inlined")]

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4};

use super::Lanes;

/// One number in each lane.
pub type Wide<S> = f32x8<S>;

/// The top three rows of an affine matrix.
pub type Matrix<S> = [[Wide<S>; 4]; 3];

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Wide::splat(simd, value)
}

/// The first `N` of `planes`.
#[inline(always)]
pub fn load<S: Simd, const N: usize>(simd: S, planes: &[Lanes]) -> [Wide<S>; N] {
    let (planes, mut wide) = (&planes[..N], [splat(simd, 0.0); N]);
    for i in 0..N {
        wide[i] = Wide::load_array_ref(simd, &planes[i].0);
    }
    wide
}

/// Overwrites the first `N` of `planes`.
#[inline(always)]
pub fn store<S: Simd, const N: usize>(wide: [Wide<S>; N], planes: &mut [Lanes]) {
    for i in 0..N {
        wide[i].store_array(&mut planes[i].0);
    }
}

#[inline(always)]
pub fn dot<S: Simd>(a: [Wide<S>; 4], b: [Wide<S>; 4]) -> Wide<S> {
    a[1].mul_add(b[1], a[0] * b[0]) + a[3].mul_add(b[3], a[2] * b[2])
}

#[inline(always)]
pub fn scaled<S: Simd, const N: usize>(mut a: [Wide<S>; N], factor: Wide<S>) -> [Wide<S>; N] {
    for i in 0..N {
        a[i] *= factor;
    }
    a
}

/// `base + a × factor`.
#[inline(always)]
pub fn plus<S: Simd, const N: usize>(
    mut base: [Wide<S>; N],
    a: [Wide<S>; N],
    factor: Wide<S>,
) -> [Wide<S>; N] {
    for i in 0..N {
        base[i] = a[i].mul_add(factor, base[i]);
    }
    base
}

#[inline(always)]
pub fn minus<S: Simd, const N: usize>(mut a: [Wide<S>; N], b: [Wide<S>; N]) -> [Wide<S>; N] {
    for i in 0..N {
        a[i] -= b[i];
    }
    a
}

#[inline(always)]
pub fn normalize<S: Simd>(rotation: [Wide<S>; 4]) -> [Wide<S>; 4] {
    scaled(rotation, splat(rotation[0].simd, 1.0) / dot(rotation, rotation).sqrt())
}

/// The rotation `b`, then `a`.
#[inline(always)]
pub fn compose<S: Simd>([x, y, z, w]: [Wide<S>; 4], b: [Wide<S>; 4]) -> [Wide<S>; 4] {
    [dot([w, -z, y, x], b), dot([z, w, -x, y], b), dot([-y, x, w, z], b), dot([-x, -y, -z, w], b)]
}

/// A unit quaternion and a translation as a matrix.
#[inline(always)]
pub fn rigid<S: Simd>([x, y, z, w]: [Wide<S>; 4], translation: [Wide<S>; 3]) -> Matrix<S> {
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let (yy, zz, one) = (y * y2, z * z2, splat(x.simd, 1.0));
    let not_xx = one - x * x2;
    [
        [one - yy - zz, x.mul_sub(y2, wz), x.mul_add(z2, wy), translation[0]],
        [x.mul_add(y2, wz), not_xx - zz, y.mul_sub(z2, wx), translation[1]],
        [x.mul_sub(z2, wy), y.mul_add(z2, wx), not_xx - yy, translation[2]],
    ]
}

/// The same matrix in every lane.
#[inline(always)]
pub fn splat_matrix<S: Simd>(simd: S, matrix: &[[f32; 4]; 3]) -> Matrix<S> {
    let mut wide = [[splat(simd, 0.0); 4]; 3];
    for row in 0..3 {
        for column in 0..4 {
            wide[row][column] = splat(simd, matrix[row][column]);
        }
    }
    wide
}

/// One row of `a × b`, from that row of `a`.
#[inline(always)]
pub fn multiply_row<S: Simd>(a: &[Wide<S>; 4], b: &Matrix<S>) -> [Wide<S>; 4] {
    let first = [a[0] * b[0][0], a[0] * b[0][1], a[0] * b[0][2], a[0].mul_add(b[0][3], a[3])];
    plus(plus(first, b[1], a[1]), b[2], a[2])
}

/// Transposes the low halves of four vectors, and likewise their high halves.
#[inline(always)]
pub fn transpose_halves<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let (ab, cd) = (zip_halves(a, b), zip_halves(c, d));
    let (low, high) = (zip_pairs(ab[0], cd[0]), zip_pairs(ab[1], cd[1]));
    [low[0], low[1], high[0], high[1]]
}

/// Interleaves within each half. Written this way, it compiles to one instruction a result on AVX2.
#[inline(always)]
fn zip_halves<S: Simd>(a: Wide<S>, b: Wide<S>) -> [Wide<S>; 2] {
    let (simd, (low, high)) = (a.simd, a.interleave(b));
    let (low, high) = (simd.split_f32x8(low), simd.split_f32x8(high));
    [simd.combine_f32x4(low.0, high.0), simd.combine_f32x4(low.1, high.1)]
}

/// The same, two numbers at a time.
#[inline(always)]
fn zip_pairs<S: Simd>(a: Wide<S>, b: Wide<S>) -> [Wide<S>; 2] {
    let (simd, (low, high)) = (a.simd, a.bitcast::<f64x4<S>>().interleave(b.bitcast::<f64x4<S>>()));
    let (low, high) = (simd.split_f64x4(low), simd.split_f64x4(high));
    [simd.combine_f64x2(low.0, high.0).bitcast(), simd.combine_f64x2(low.1, high.1).bitcast()]
}
