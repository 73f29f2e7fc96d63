//! Notes without their sides.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// The texts of some notes, with no sign of their sides, and a place to keep what stages work out from them.
pub struct Texts<'a> {
    texts: Vec<&'a str>,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl<'a> Texts<'a> {
    /// Holds the given texts.
    pub fn new(texts: Vec<&'a str>) -> Self {
        Self { texts, shared: Mutex::default() }
    }

    /// The texts, by row.
    pub fn rows(&self) -> &[&'a str] {
        &self.texts
    }

    /// The one value of type `T` that belongs to these texts, made on first use. It lets several finders read the
    /// notes only once. Use a type of your own, whose value depends on the notes alone.
    pub fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let shared = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shared().get(&TypeId::of::<T>()).cloned();
        // The lock is not held during `make`, which may ask for other shared values.
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(make());
            shared().insert(TypeId::of::<T>(), value.clone());
            value
        })
    }
}

impl fmt::Debug for Texts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texts({})", self.texts.len())
    }
}
