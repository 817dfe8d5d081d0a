//! Doors, zones, cue tables and light effects.

mod zone;
