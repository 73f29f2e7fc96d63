//! The digests in a file of embeddings. `docs/formats.md` describes them.

/// BLAKE3 over a run of values, each after its length.
#[derive(Default)]
pub(crate) struct Seal(blake3::Hasher);

impl Seal {
    pub(crate) fn add(&mut self, value: impl AsRef<[u8]>) {
        let bytes = value.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
    }

    pub(crate) fn add_row<'a>(&mut self, id: &str, vector: impl IntoIterator<Item = &'a f32>) {
        self.add(id);
        self.add(vector.into_iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened());
    }

    pub(crate) fn digest(&self) -> String {
        self.0.finalize().to_string()
    }
}
