//! What stages work out once and share.

use std::any::{Any, TypeId};
use std::sync::{Arc, PoisonError, RwLock};

/// One value of each type. It is no part of what holds it: a clone starts empty, and all are equal.
#[derive(Default)]
pub(crate) struct Memo(RwLock<Vec<(TypeId, Arc<dyn Any + Send + Sync>)>>);

impl Memo {
    pub(crate) fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let find = |values: &[(TypeId, Arc<dyn Any + Send + Sync>)]| {
            Arc::clone(&values.iter().find(|own| own.0 == TypeId::of::<T>())?.1).downcast().ok()
        };
        let known = find(&self.0.read().unwrap_or_else(PoisonError::into_inner));
        // The lock is not held during `make`, which may ask for other values.
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            let mut values = self.0.write().unwrap_or_else(PoisonError::into_inner);
            find(&values).unwrap_or_else(|| {
                values.push((TypeId::of::<T>(), value.clone()));
                value
            })
        })
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
