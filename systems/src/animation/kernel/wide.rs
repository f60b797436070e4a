//! Vectors, quaternions and matrices with several lanes to a number.
//!
//! All of it is inlined by force and uses no closures: code that ends up outside a dispatched function
//! is compiled without its instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x2, f64x4};

use super::Lanes;

/// Repeats a block for each index below a constant of at most 8.
///
/// A page is compiled for size, which keeps loops. An array of vectors that a loop indexes stays in memory.
macro_rules! unroll {
    ($index:ident, $count:expr, $body:block) => {
        unroll!($index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $count:expr, $body:block, $($number:literal)*) => {{
        const { assert!($count <= 8) };
        $(if const { $number < $count } {
            let $index: usize = const { $number % ($count) };
            $body
        })*
    }};
}
pub(super) use unroll;

/// One number in each of eight lanes.
pub type Wide<S> = f32x8<S>;

/// The top three rows of an affine matrix.
pub type Matrix<V> = [[V; 4]; 3];

/// One register: one or two *quads* of four lanes. Where it is one, eight lanes at once would spill.
pub trait Vector<S: Simd>: SimdFloat<S, Element = f32> {
    /// Of one quad, it takes only `low`.
    fn join(simd: S, low: &[f32], high: &[f32]) -> Self;

    fn quad(self, index: usize) -> [f32; 4];

    /// Transposes each quad of four vectors.
    fn transpose(vectors: [Self; 4]) -> [Self; 4];
}

impl<S: Simd> Vector<S> for f32x4<S> {
    #[inline(always)]
    fn join(simd: S, low: &[f32], _: &[f32]) -> Self {
        Self::from_slice(simd, low)
    }

    #[inline(always)]
    fn quad(self, _: usize) -> [f32; 4] {
        *self
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (ab, cd) = (a.interleave(b), c.interleave(d));
        let low = ab.0.bitcast::<f64x2<S>>().interleave(cd.0.bitcast::<f64x2<S>>());
        let high = ab.1.bitcast::<f64x2<S>>().interleave(cd.1.bitcast::<f64x2<S>>());
        [low.0.bitcast(), low.1.bitcast(), high.0.bitcast(), high.1.bitcast()]
    }
}

impl<S: Simd> Vector<S> for f32x8<S> {
    #[inline(always)]
    fn join(simd: S, low: &[f32], high: &[f32]) -> Self {
        simd.combine_f32x4(f32x4::from_slice(simd, low), f32x4::from_slice(simd, high))
    }

    #[inline(always)]
    fn quad(self, index: usize) -> [f32; 4] {
        let (low, high) = self.simd.split_f32x8(self);
        if index == 0 { *low } else { *high }
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (ab, cd) = (zip_quads(a, b), zip_quads(c, d));
        let (low, high) = (zip_pairs(ab[0], cd[0]), zip_pairs(ab[1], cd[1]));
        [low[0], low[1], high[0], high[1]]
    }
}

/// Interleaves within each quad. Written this way, it compiles to one instruction a result on AVX2.
#[inline(always)]
fn zip_quads<S: Simd>(a: Wide<S>, b: Wide<S>) -> [Wide<S>; 2] {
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

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Wide::splat(simd, value)
}

/// The first `N` of `planes`, from lane `first` on.
#[inline(always)]
pub fn load<S: Simd, V: Vector<S>, const N: usize>(simd: S, planes: &[Lanes], first: usize) -> [V; N] {
    let (planes, mut wide) = (&planes[..N], [V::splat(simd, 0.0); N]);
    unroll!(i, N, {
        wide[i] = V::from_slice(simd, &planes[i].0[first..first + V::LEN]);
    });
    wide
}

/// Overwrites the first `N` of `planes`, from lane `first` on.
#[inline(always)]
pub fn store<S: Simd, V: Vector<S>, const N: usize>(wide: [V; N], planes: &mut [Lanes], first: usize) {
    unroll!(i, N, {
        wide[i].store_slice(&mut planes[i].0[first..first + V::LEN]);
    });
}

#[inline(always)]
pub fn dot<S: Simd, V: Vector<S>>(a: [V; 4], b: [V; 4]) -> V {
    a[1].mul_add(b[1], a[0] * b[0]) + a[3].mul_add(b[3], a[2] * b[2])
}

#[inline(always)]
pub fn scaled<S: Simd, V: Vector<S>, const N: usize>(mut a: [V; N], factor: V) -> [V; N] {
    unroll!(i, N, {
        a[i] *= factor;
    });
    a
}

/// `base + a × factor`.
#[inline(always)]
pub fn plus<S: Simd, V: Vector<S>, const N: usize>(mut base: [V; N], a: [V; N], factor: V) -> [V; N] {
    unroll!(i, N, {
        base[i] = a[i].mul_add(factor, base[i]);
    });
    base
}

#[inline(always)]
pub fn minus<S: Simd, V: Vector<S>, const N: usize>(mut a: [V; N], b: [V; N]) -> [V; N] {
    unroll!(i, N, {
        a[i] -= b[i];
    });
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
pub fn rigid<S: Simd, V: Vector<S>>(simd: S, [x, y, z, w]: [V; 4], translation: [V; 3]) -> Matrix<V> {
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let (yy, zz, one) = (y * y2, z * z2, V::splat(simd, 1.0));
    let not_xx = one - x * x2;
    [
        [one - yy - zz, x.mul_sub(y2, wz), x.mul_add(z2, wy), translation[0]],
        [x.mul_add(y2, wz), not_xx - zz, y.mul_sub(z2, wx), translation[1]],
        [x.mul_sub(z2, wy), y.mul_add(z2, wx), not_xx - yy, translation[2]],
    ]
}

/// The same matrix in every lane.
#[inline(always)]
pub fn splat_matrix<S: Simd, V: Vector<S>>(simd: S, matrix: &Matrix<f32>) -> Matrix<V> {
    let mut wide = [[V::splat(simd, 0.0); 4]; 3];
    unroll!(row, 3, {
        unroll!(column, 4, {
            wide[row][column] = V::splat(simd, matrix[row][column]);
        });
    });
    wide
}

/// One row of `a × b`, from that row of `a`.
#[inline(always)]
pub fn multiply_row<S: Simd, V: Vector<S>>(a: &[V; 4], b: &Matrix<V>) -> [V; 4] {
    let first = [a[0] * b[0][0], a[0] * b[0][1], a[0] * b[0][2], a[0].mul_add(b[0][3], a[3])];
    plus(plus(first, b[1], a[1]), b[2], a[2])
}
