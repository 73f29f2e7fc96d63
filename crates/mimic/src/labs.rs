//! Lab values as features.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::civil::DateTime;
use noteshift_core::Progress;

use crate::tables::{self, Cell, Table};
use crate::{Database, Error};

const MOST_SUGGESTIONS: usize = 8;

/// The first numeric result of one lab test in each admission.
#[derive(Clone)]
pub struct Lab {
    item: u64,
    first: HashMap<u64, (DateTime, f64)>,
}

impl Lab {
    /// The test's `itemid`.
    pub fn item(&self) -> u64 {
        self.item
    }

    /// The first result of an admission, if it has any. Of results charted at the same time, the lowest counts.
    pub fn value(&self, admission: u64) -> Option<f64> {
        self.first.get(&admission).map(|&(_, value)| value)
    }
}

impl std::fmt::Debug for Lab {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Lab({}, {} admissions)", self.item, self.first.len())
    }
}

impl Database {
    /// Reads the results of these tests in one pass. Each is named by its `itemid`, or by a label that no other has.
    pub fn labs(&self, names: &[impl AsRef<str>], progress: &dyn Progress) -> Result<Vec<Lab>, Error> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let tests_path = Table::LAB_TESTS.locate(self.folder(), progress)?;
        let results_path = Table::LAB_RESULTS.locate(self.folder(), progress)?;
        let mut tests = Vec::new();
        tables::read(&tests_path, ["itemid", "label", "fluid"], progress, |[item, label, fluid]| {
            let (label, fluid) = (label.text().trim().to_lowercase(), fluid.text().trim().to_lowercase());
            item.id().map(|item| tests.push(Test { item, label, fluid }))
        })?;
        tests.sort_by_key(|test| test.item);
        let lab = |name: &str| Ok(Lab { item: find_item(&tests, name, &tests_path)?, first: HashMap::new() });
        let mut labs = names.iter().map(|name| lab(name.as_ref())).collect::<Result<Vec<_>, Error>>()?;

        let columns = ["itemid", "hadm_id", "charttime", "valuenum"];
        let (mut tested, mut latest) = (HashSet::new(), None);
        tables::read(&results_path, columns, progress, |[item, admission, time, value]| {
            // An admission's rows mostly come together, which spares a look-up for each.
            if let Some(id) = admission.optional(Cell::id)?.filter(|&id| latest.replace(id) != Some(id)) {
                tested.insert(id);
            }
            let item = item.id()?;
            for lab in labs.iter_mut().filter(|lab| lab.item == item) {
                if let (Some(admission), Some(value)) = (admission.optional(Cell::id)?, value.optional(Cell::number)?) {
                    let result = (time.time()?, value);
                    let first = lab.first.entry(admission).or_insert(result);
                    if result < *first {
                        *first = result;
                    }
                }
            }
            Ok::<_, Error>(())
        })?;
        self.check_reaches_end(&results_path, |admission| tested.contains(&admission.id))?;
        Ok(labs)
    }
}

struct Test {
    item: u64,
    label: String,
    fluid: String,
}

fn find_item(tests: &[Test], name: &str, path: &Path) -> Result<u64, Error> {
    let wanted = name.trim().to_lowercase();
    let mut fitting: Vec<_> =
        tests.iter().filter(|test| test.label == wanted || wanted.parse() == Ok(test.item)).collect();
    match fitting[..] {
        [test] => return Ok(test.item),
        [] => fitting.extend(tests.iter().filter(|test| test.label.contains(&wanted))),
        _ => {}
    }
    let describe = |test: &&Test| format!("{} ({} in {})", test.item, test.label, test.fluid);
    let candidates = fitting.iter().take(MOST_SUGGESTIONS).map(describe).collect();
    Err(Error::Lab { path: path.into(), name: name.to_owned(), candidates })
}
