//! Numerics for noteshift's stages.
