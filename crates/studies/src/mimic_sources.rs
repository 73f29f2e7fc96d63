//! From the MIMIC splits to training and test sets.

use noteshift_core::{CodeMapper, Corpus, Error, IcdVersion, Labelled, Note, Progress, Result, Training};
use noteshift_gem::{Gem, GemMapper, Policy};
use noteshift_impact::TestSets;
use noteshift_mimic::{MimicTask, Split};

use crate::study::{Dataset, Examples};

/// The columns of the paper's Table 2, the reference first, then those of its Table 3.
const SCORED: [Split; 7] = [
    Split::IiiTest,
    Split::IvIiiTest,
    Split::IvHosp,
    Split::IvIcu,
    Split::IvIcuNotIii,
    Split::IvIcu9NotIii,
    Split::IvIcu10NotIii,
];
const CODINGS: [usize; 2] = [5, 6];

/// Grundmann et al.'s study: train on III-train, stop on III-val, and compare MIMIC-IV's splits with III-test.
///
/// ```no_run
/// use noteshift::drift::{Drift, MimicSources};
/// use noteshift::eval::outcome::ProbeModel;
/// use noteshift::mimic::MimicTask;
/// use noteshift::study::Databases;
/// use noteshift::{Lexical, Silent};
///
/// let dataset = Databases::new("mimiciii/1.4", "mimiciv/2.2").with_notes("mimic-iv-note/2.2").split(&Silent)?;
/// let (training, tests) = MimicSources::new(&dataset).label(MimicTask::Mortality, &Silent)?;
/// let report = Drift::new().run(&[&ProbeModel::new(Lexical::new())], &training, &tests)?;
/// # Ok::<(), noteshift::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct MimicSources<'a> {
    dataset: &'a Dataset,
    mapper: Option<GemMapper>,
    most_notes: usize,
}

impl<'a> MimicSources<'a> {
    /// The default of [`with_most_notes`](Self::with_most_notes): about the size of the real III-test.
    pub const MOST_NOTES: usize = 10_000;

    /// With no GEMs, so the tasks on codes leave out every admission that is coded in ICD-10.
    pub fn new(dataset: &'a Dataset) -> Self {
        Self { dataset, mapper: None, most_notes: Self::MOST_NOTES }
    }

    /// Maps ICD-10 codes to ICD-9: to 3-digit groups, or to whole codes for a "plus" task.
    pub fn with_gems(self, tables: impl IntoIterator<Item = Gem>, policy: Policy) -> Result<Self> {
        Ok(Self { mapper: Some(GemMapper::new(tables, IcdVersion::Icd9, policy)?), ..self })
    }

    /// Scores a random sample of this many admissions from each larger split. Training always takes all of III-train.
    pub fn with_most_notes(self, most_notes: usize) -> Result<Self> {
        if most_notes == 0 {
            return Err(Error::setting("most_notes", "must be at least 1"));
        }
        Ok(Self { most_notes, ..self })
    }

    /// Labels the splits for one task.
    pub fn label(&self, task: MimicTask, progress: &dyn Progress) -> Result<(Training, TestSets)> {
        let mapper = task.code_kind().and(self.mapper.clone()).map(|mapper| mapper.with_grouping(task.grouping()));
        let splits = self.dataset.task(task, mapper.as_ref().map(|mapper| mapper as &dyn CodeMapper), progress)?;

        let mut losses = Vec::new();
        let mut read = |split: Split, most: usize| {
            let examples = splits.sample(split, most)?;
            losses.extend(loss(split, &examples, self.dataset.splits().ids(split).len().saturating_sub(most)));
            with_own_patients(split, &examples.notes)
        };
        let training = Training::new(read(Split::IiiTrain, usize::MAX)?, read(Split::IiiVal, usize::MAX)?)?;
        let scored = if mapper.is_some() { &SCORED[..] } else { &SCORED[..CODINGS[0]] };
        let mut sets = scored.iter().map(|&split| read(split, self.most_notes)).collect::<Result<Vec<_>>>()?;
        let mut remarks =
            Vec::from_iter((!losses.is_empty()).then(|| format!("{task} left out, {}.", losses.join("; "))));
        for &split in scored {
            if let count @ 1.. = self.dataset.splits().statistics(split).training_stays {
                remarks
                    .push(format!("{split} has {count} stays of III-train, as in the paper, which flatters a model."));
            }
        }
        let tests = TestSets::new(sets.remove(0), sets)?.with_remarks(remarks);
        Ok((training, if mapper.is_some() { tests.with_codings(CODINGS[0], CODINGS[1])? } else { tests }))
    }
}

/// Equal identifiers in MIMIC-III and MIMIC-IV mean nothing, so each patient's group also names the database.
fn with_own_patients(split: Split, notes: &Labelled) -> Result<Labelled> {
    let regrouped =
        |note: &Note| note.clone().with_group(format!("{:?} {}", split.version(), note.group().unwrap_or(note.id())));
    let corpus: Corpus = notes.corpus().notes().iter().map(regrouped).collect();
    Labelled::new(notes.task().clone(), corpus.with_name(split.to_string()), notes.labels().to_vec())
}

fn loss(split: Split, examples: &Examples, unsampled: usize) -> Option<String> {
    let left_out = examples.left_out;
    let counts = [
        (unsampled, "admissions not sampled"),
        (left_out.died, "deaths"),
        (left_out.leaked, "notes that state a death"),
        (left_out.without_codes, "admissions with no code"),
        (left_out.without_mapper, "ICD-10 admissions, for want of GEMs"),
        (left_out.dropped_by_mapper, "admissions with an unresolvable code"),
        (left_out.unmapped_codes, "unmapped codes"),
        (left_out.untitled_codes, "missing titles"),
        (examples.unknown_labels, "labels unknown to MIMIC-III"),
    ];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    (!counts.is_empty()).then(|| format!("from {split}: {}", counts.join(", ")))
}
