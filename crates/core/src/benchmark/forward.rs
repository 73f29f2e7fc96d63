//! References, boxes and shared pointers to a benchmark's stages are stages too.

use std::sync::Arc;

use crate::{Account, Corpus, Draw, Encoder, Inducer, Judge, Method, Pool, Progress, Result};

macro_rules! forward_through {
    ($($pointer:ty),*) => {$(
        impl<T: Inducer + ?Sized> Inducer for $pointer {
            fn feature(&self) -> &str {
                (**self).feature()
            }
            fn shift(&self) -> &str {
                (**self).shift()
            }
            fn draw(&self, corpus: &Corpus, seed: u64) -> Result<Draw> {
                (**self).draw(corpus, seed)
            }
        }

        impl<T: Method + ?Sized> Method for $pointer {
            fn name(&self) -> &str {
                (**self).name()
            }
            fn account(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Account> {
                (**self).account(pool, seed, progress)
            }
        }

        impl<T: Judge + ?Sized> Judge for $pointer {
            fn name(&self) -> &str {
                (**self).name()
            }
            fn is_language_model(&self) -> bool {
                (**self).is_language_model()
            }
            fn assign(&self, account: &Account, notes: &[&str], encoder: &dyn Encoder, seed: u64)
            -> Result<Option<Vec<bool>>> {
                (**self).assign(account, notes, encoder, seed)
            }
            fn grade(&self, explanation: &str, truth: &str, seed: u64) -> Result<Option<i8>> {
                (**self).grade(explanation, truth, seed)
            }
        }
    )*};
}

forward_through!(&T, Box<T>, Arc<T>);
