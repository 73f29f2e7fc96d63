//! Room outside memory.

use std::panic::RefUnwindSafe;

/// Keeps bytes for as long as it lives, so that memory need not. `noteshift_io::ScratchFile` is one.
///
/// It gets note text. Stages use the one that their [notes](crate::Note::set_aside) are in for what they work out too.
///
/// ```
/// use std::sync::{Arc, Mutex};
///
/// use noteshift_core::{Note, Scratch};
///
/// #[derive(Default)]
/// struct Heap(Mutex<Vec<u8>>);
///
/// impl Scratch for Heap {
///     fn put(&self, bytes: &[u8]) -> Option<u64> {
///         let mut heap = self.0.lock().ok()?;
///         heap.extend(bytes);
///         Some((heap.len() - bytes.len()) as u64)
///     }
///
///     fn get(&self, place: u64, bytes: &mut [u8]) {
///         bytes.copy_from_slice(&self.0.lock().unwrap()[place as usize..][..bytes.len()]);
///     }
/// }
///
/// let scratch: Arc<dyn Scratch> = Arc::new(Heap::default());
/// let note = Note::new("17", "No fever.").set_aside(&scratch);
/// assert_eq!(note.body().read(), "No fever.");
/// assert!(!note.body().is_in_memory());
/// ```
pub trait Scratch: Send + Sync + RefUnwindSafe {
    /// Takes some bytes and gives their place. With `None` it declines, and the caller keeps them.
    fn put(&self, bytes: &[u8]) -> Option<u64>;

    /// Fills `bytes` with all that was put at `place`. Like memory itself, it cannot fail and go on.
    fn get(&self, place: u64, bytes: &mut [u8]);

    /// Why it has stopped taking bytes, if something went wrong. Results repeat it.
    fn warning(&self) -> Option<String> {
        None
    }
}
