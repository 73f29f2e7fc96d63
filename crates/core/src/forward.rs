//! References, boxes and shared pointers to a stage are stages too.

use std::path::Path;
use std::sync::Arc;

use crate::{
    About, Account, Admission, Brief, Candidate, ChatModel, ChatRequest, Claim, Code, CodeMapper, Corpus, Detection,
    Detector, Draw, Embeddings, Encoder, EncoderInfo, Explainer, Finder, FindingKind, Inducer, Judge, MappedCodes,
    Matcher, Matches, Method, ModelCard, OutcomeModel, Pool, Predictions, Predictor, Progress, Property, Quote,
    Reading, Result, SavedRule, Selection, Selector, Texts, Training, Unit,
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
    fn honours_strata() -> bool;
});
forward!(Finder {
    fn name() -> &str;
    fn propose(texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>>;
});
forward!(Property {
    fn kind() -> FindingKind;
    fn about() -> About;
    fn label() -> Quote;
    fn definition() -> Quote;
    fn unit() -> Unit;
    fn rule() -> Option<SavedRule>;
    fn parts() -> &[Candidate];
    fn read(texts: &Texts<'_>, row: usize) -> Reading;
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
    fn is_cancelled() -> bool;
});
forward!(Inducer {
    fn feature() -> &str;
    fn shift() -> &str;
    fn draw(corpus: &Corpus, seed: u64) -> Result<Draw>;
});
forward!(Method {
    fn name() -> &str;
    fn account(pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Account>;
});
forward!(Judge {
    fn name() -> &str;
    fn is_language_model() -> bool;
    fn assign(account: &Account, notes: &[&str], encoder: &dyn Encoder, seed: u64) -> Result<Option<Vec<bool>>>;
    fn grade(explanation: &str, truth: &str, seed: u64) -> Result<Option<i8>>;
});
forward!(CodeMapper {
    fn name() -> &str;
    fn map(codes: &[Code]) -> Result<MappedCodes>;
});
forward!(Matcher {
    fn name() -> &str;
    fn find(iii: &[&Admission], iv: &[&Admission]) -> Result<Matches>;
});
forward!(OutcomeModel {
    fn name() -> &str;
    fn train(training: &Training, seed: u64, progress: &dyn Progress) -> Result<Box<dyn Predictor>>;
});
forward!(Predictor {
    fn card() -> &ModelCard;
    fn predict(texts: &[&str], progress: &dyn Progress) -> Result<Predictions>;
    fn write_files(folder: &Path) -> Result<()>;
});
