//! References, boxes and shared pointers to a stage are stages too.

use std::sync::Arc;

use crate::{
    Brief, Candidate, ChatModel, ChatRequest, Claim, Detection, Detector, Embeddings, Encoder, EncoderInfo, Explainer,
    Finder, Pool, Progress, Result, Selection, Selector, Texts,
};

macro_rules! forward {
    ($stage:ident $methods:tt) => {
        forward!(@pointer $stage, &T, $methods);
        forward!(@pointer $stage, Box<T>, $methods);
        forward!(@pointer $stage, Arc<T>, $methods);
    };
    (@pointer $stage:ident, $pointer:ty, { $(fn $method:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)* }) => {
        impl<T: $stage + ?Sized> $stage for $pointer {
            $(fn $method(&self, $($argument: $type),*) $(-> $output)? {
                (**self).$method($($argument),*)
            })*
        }
    };
}

forward!(Encoder {
    fn info() -> EncoderInfo;
    fn encode(texts: &[&str], progress: &dyn Progress) -> Result<Embeddings>;
});
forward!(Detector {
    fn name() -> &str;
    fn detect(pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection>;
});
forward!(Finder {
    fn name() -> &str;
    fn propose(texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>>;
});
forward!(Selector {
    fn name() -> &str;
    fn select(pool: &Pool<'_>, k: usize, seed: u64, progress: &dyn Progress) -> Result<Selection>;
});
forward!(Explainer {
    fn name() -> &str;
    fn explain(brief: &Brief) -> Result<String>;
    fn claims(brief: &Brief, explanation: &str) -> Result<Vec<Claim>>;
});
forward!(ChatModel {
    fn name() -> &str;
    fn chat(request: &ChatRequest) -> Result<String>;
});
forward!(Progress {
    fn start(task: &str, total: u64);
    fn advance(steps: u64);
    fn finish();
    fn warn(message: &str);
});
