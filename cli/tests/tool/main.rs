//! The built `microtween` command, run as a user runs it.

mod decode;
mod plot;
mod run;
mod usage;
