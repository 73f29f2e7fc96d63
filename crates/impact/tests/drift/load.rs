use noteshift::drift::{Loader, Sources};
use noteshift::eval::outcome::{LabelColumn, ProbeModel, SavedModel, TrainedProbe};
use noteshift::{Embeddings, Encoder, EncoderInfo, Error, Lexical, OutcomeModel, Progress, Result, Silent};

use crate::ward;

struct Own;

impl Encoder for Own {
    fn info(&self) -> EncoderInfo {
        EncoderInfo::new("own")
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        Lexical::new().encode(texts, progress)
    }
}

#[test]
fn a_saved_model_takes_a_callers_encoder_or_loader() {
    let sources = Sources::new(ward(200, 0.4, 0), vec![ward(20, 0.4, 1)]);
    let (training, _) = sources.label(&LabelColumn::new("outcome"), 0).unwrap();
    let model = ProbeModel::new(Own).train(&training, 0, &Silent).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let saved = SavedModel::write(&model, folder.path()).unwrap();

    assert!(matches!(Loader::new().load(&saved).err(), Some(Error::Setting { name: "encoder", .. })));
    assert!(Loader::new().with_own_encoder(Lexical::new()).load(&saved).is_err());
    let by_kind =
        Loader::new().with_kind("probe", |saved| Ok(Box::new(TrainedProbe::load(saved.card(), saved.files(), Own)?)));
    for loader in [Loader::new().with_own_encoder(Own), by_kind] {
        let [loaded, trained] =
            [&loader.load(&saved).unwrap(), &model].map(|model| model.predict(&["Sepsis."], &Silent));
        assert_eq!(loaded.unwrap(), trained.unwrap());
    }
}
