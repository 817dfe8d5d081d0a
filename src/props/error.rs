//! Why a prop refused a call.

use core::fmt;

/// Why a prop refused a call. The call changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum PropError {
    /// There is no room for another visitor or sender.
    Full,
}

impl PropError {
    /// What is wrong, in words.
    #[must_use]
    pub const fn message(&self) -> &'static str {
        match self {
            Self::Full => "no room for another visitor or sender",
        }
    }
}

impl fmt::Display for PropError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for PropError {}
