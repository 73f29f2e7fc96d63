//! FHIR R4's `DocumentReference` and `DiagnosticReport`, alone or in bundles.

mod attachment;

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::notes::{Notes, Table};
use super::objects::Objects;
use super::remarks::PassedOver;
use crate::{Error, digest};

const COLUMNS: [&str; 10] =
    ["id", "text", "patient", "date", "type", "category", "status", "encounter", "author", "resource"];

pub(super) fn read(path: &Path, mut objects: Objects<'_>, notes: &mut Notes<'_>) -> Result<(), Error> {
    let mut table = notes.table(path, &COLUMNS)?;
    while let Some(resource) = objects.next(|json| serde_json::from_str::<Value>(json))? {
        add(&resource, objects.place().line, &mut table)?;
    }
    Ok(())
}

/// The parser's limit on depth bounds the bundles within bundles.
fn add(resource: &Value, line: Option<u64>, table: &mut Table<'_, '_>) -> Result<(), Error> {
    let kind = string(resource, &["/resourceType"]);
    if kind == "Bundle" {
        return items(&resource["entry"]).try_for_each(|entry| add(&entry["resource"], line, table));
    }
    let patient = key(string(resource, &["/subject/reference", "/subject/identifier/value"]));
    let is_report = kind == "DiagnosticReport";
    let unless_twin = |text: String| {
        if table.notes.twins.has_met(is_report, patient, &text) { Err(PassedOver::Twin) } else { Ok(text) }
    };
    let text = match text(kind, resource).and_then(unless_twin) {
        Ok(text) => text,
        Err(reason) => {
            table.notes.remarks.pass_over(reason);
            return Ok(());
        }
    };
    let dates = if is_report {
        ["/effectiveDateTime", "/effectivePeriod/start", "/issued"]
    } else {
        ["/date", "/context/period/start", "/content/0/attachment/creation"]
    };
    let row = [
        string(resource, &["/id"]),
        &text,
        patient,
        string(resource, &dates),
        concept(&resource[if is_report { "code" } else { "type" }]),
        concept(&resource["category"][0]),
        string(resource, &["/status"]),
        key(string(resource, &["/context/encounter/0/reference", "/encounter/reference"])),
        key(string(resource, &["/author/0/reference", "/performer/0/reference"])),
        kind,
    ];
    table.push(line, |column| row[column])
}

fn text(kind: &str, resource: &Value) -> Result<String, PassedOver> {
    let attachments: Vec<_> = match kind {
        "DocumentReference" => items(&resource["content"]).map(|content| &content["attachment"]).collect(),
        "DiagnosticReport" => items(&resource["presentedForm"]).collect(),
        _ => return Err(PassedOver::OtherResource),
    };
    if ["status", "docStatus"].iter().any(|status| resource[status] == "entered-in-error") {
        return Err(PassedOver::EnteredInError);
    }
    match resource["conclusion"].as_str() {
        Some(conclusion) if attachments.is_empty() => Ok(conclusion.to_owned()),
        _ => attachment::text(&attachments),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The first of these that is a string, or nothing.
fn string<'a>(value: &'a Value, pointers: &[&str]) -> &'a str {
    pointers.iter().find_map(|pointer| value.pointer(pointer)?.as_str()).unwrap_or_default()
}

fn concept(value: &Value) -> &str {
    string(value, &["/text", "/coding/0/display", "/coding/0/code"])
}

/// `17` from `Patient/17`, whatever server and version it names, or from `urn:uuid:17`.
fn key(reference: &str) -> &str {
    let current = reference.split_once("/_history/").map_or(reference, |(current, _)| current);
    let local = current.rsplit_once(['/', '|']).map_or(current, |(_, local)| local);
    local.strip_prefix("urn:uuid:").unwrap_or(local)
}

/// US Core has a server give one note as both kinds of resource. This holds, for each patient's text, how many more
/// reports than documents have had it.
#[derive(Default)]
pub(super) struct Twins(HashMap<blake3::Hash, i32>);

impl Twins {
    fn has_met(&mut self, is_report: bool, patient: &str, text: &str) -> bool {
        let step = if is_report { 1 } else { -1 };
        let surplus = self.0.entry(digest([patient, text])).or_default();
        *surplus += step;
        *surplus * step <= 0
    }
}
