//! The words of ICD-9 codes' titles.

use std::collections::HashMap;

use noteshift_core::{Code, CodeKind, IcdVersion, Progress};

use crate::tables::{self, Cell, Table};
use crate::{Database, Error, MimicVersion};

/// NLTK's English stop words, less those with an apostrophe, which no word has once its punctuation is deleted.
const STOP_WORDS: &str = "i me my myself we our ours ourselves you your yours yourself yourselves he him his himself \
    she her hers herself it its itself they them their theirs themselves what which who whom this that these those am \
    is are was were be been being have has had having do does did doing a an the and but if or because as until while \
    of at by for with about against between into through during before after above below to from up down in out on \
    off over under again further then once here there when where why how all any both each few more most other some \
    such no nor not only own same so than too very s t can will just don should now d ll m o re ve y ain aren couldn \
    didn doesn hadn hasn haven isn ma mightn mustn needn shan shouldn wasn weren won wouldn";

pub(super) type Titles = HashMap<Code, Vec<String>>;

pub(super) fn read(database: &Database, kind: CodeKind, progress: &dyn Progress) -> Result<Titles, Error> {
    let table = match kind {
        CodeKind::Diagnosis => Table::DIAGNOSIS_TITLES,
        CodeKind::Procedure => Table::PROCEDURE_TITLES,
    };
    let path = table.locate(database.folder(), progress)?;
    let stop_words: Vec<_> = STOP_WORDS.split(' ').collect();
    let mut titles = Titles::new();
    let mut add = |code: Cell<'_>, title: Cell<'_>| {
        let plain = title.text().replace(|c: char| c.is_ascii_punctuation(), "").to_lowercase();
        let words = plain.split_whitespace().filter(|word| !stop_words.contains(word)).map(str::to_owned);
        titles.insert(code.code(IcdVersion::Icd9, kind)?, words.collect());
        Ok::<_, Error>(())
    };
    match database.version() {
        MimicVersion::Iii => {
            tables::read(&path, ["icd9_code", "long_title"], progress, |[code, title]| add(code, title))
        }
        MimicVersion::Iv => {
            tables::read(&path, ["icd_code", "icd_version", "long_title"], progress, |[code, version, title]| {
                if version.icd_version()? == IcdVersion::Icd9 { add(code, title) } else { Ok(()) }
            })
        }
    }?;
    Ok(titles)
}
