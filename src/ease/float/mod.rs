//! The curves in `f32`: one set of formulas over two maths libraries.

mod formulas;
#[cfg(feature = "libm")]
pub mod libm_curves;
#[cfg(feature = "micromath")]
pub mod micromath_curves;
