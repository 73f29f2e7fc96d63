//! Four small tables in CMS's form, for the hospital's own codes.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io};

use noteshift_core::CodeKind;

use super::Folder;
use crate::hospital::catalog::CATALOG;

/// Each source's targets, with the last four of their flags.
type Rows = BTreeMap<&'static str, BTreeSet<(&'static str, String)>>;

pub(crate) fn write_gems(folder: &Folder) -> io::Result<()> {
    let names = [(CodeKind::Diagnosis, "I10gem", "I9gem"), (CodeKind::Procedure, "gem_pcsi9", "gem_i9pcs")];
    for (kind, backward_name, forward_name) in names {
        let (mut backward, mut forward) = (Rows::new(), Rows::new());
        for item in CATALOG.items(kind) {
            let targets = backward.entry(item.icd10_listed).or_default();
            if item.icd9_options.is_empty() {
                targets.insert(("NoDx", "1000".to_owned()));
            }
            for option in &item.icd9_options {
                for (&code, list) in option.iter().zip(1..) {
                    targets.insert((code, if option.len() == 1 { "0000".to_owned() } else { format!("011{list}") }));
                    forward.entry(code).or_default().insert((item.icd10_listed, "0000".to_owned()));
                }
            }
        }
        fs::write(folder.path().join(format!("synthetic_{backward_name}.txt")), lines(&backward, 7, 5))?;
        fs::write(folder.path().join(format!("synthetic_{forward_name}.txt")), lines(&forward, 5, 7))?;
    }
    Ok(())
}

/// Every row is marked approximate, since nothing here claims to be exact.
fn lines(rows: &Rows, source_width: usize, target_width: usize) -> String {
    let rows = rows.iter().flat_map(|(source, targets)| targets.iter().map(move |target| (source, target)));
    rows.map(|(source, (target, flags))| format!("{source:source_width$} {target:target_width$} 1{flags}\r\n"))
        .collect()
}
