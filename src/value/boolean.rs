//! A `bool` switches at one half.

use super::Lerp;
use crate::ease::Fraction;

impl Lerp for bool {
    #[inline]
    fn lerp(self, to: Self, fraction: Fraction) -> Self {
        if fraction < Fraction::HALF { self } else { to }
    }
}
