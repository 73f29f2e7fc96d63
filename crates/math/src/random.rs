//! Seeded randomness.

use rand::SeedableRng;

/// The generator behind every random choice. Its output is the same on every platform.
pub type Rng = rand::rngs::ChaCha8Rng;

/// The generator for one `purpose` under a caller's `seed`, so that stages that share a seed do not share their draws.
pub fn rng(seed: u64, purpose: &str) -> Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    for (index, byte) in purpose.bytes().enumerate() {
        key[8 + index % 24] ^= byte;
    }
    Rng::from_seed(key)
}
