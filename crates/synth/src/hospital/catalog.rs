//! The illnesses and procedures of `catalog.txt`.

use std::sync::LazyLock;

use noteshift_core::{CodeKind, IcdVersion};

/// One line of the catalog.
pub(super) struct Item {
    pub(super) title: &'static str,
    /// Sets of ICD-9 codes that translate the ICD-10 code. The first is the one that is recorded.
    pub(super) icd9_options: Vec<Vec<&'static str>>,
    icd10: &'static str,
    /// The ICD-10 code as the GEM lists it.
    pub(super) icd10_listed: &'static str,
    pub(super) weight: f64,
    pub(super) risk: f64,
    pub(super) days: f64,
    pub(super) names: Vec<&'static str>,
    pub(super) symptoms: Vec<&'static str>,
    pub(super) findings: Vec<&'static str>,
    pub(super) treatments: Vec<&'static str>,
    procedure: &'static str,
}

pub(super) struct Catalog {
    pub(super) acute: Vec<Item>,
    pub(super) chronic: Vec<Item>,
    pub(super) complications: Vec<Item>,
    pub(super) procedures: Vec<Item>,
    pub(super) palliative: Item,
    pub(super) newborn: Item,
}

pub(super) static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let section = |name: &str| -> Vec<Item> {
        let lines = include_str!("catalog.txt").lines().skip_while(|line| *line != name).skip(1);
        lines.take_while(|line| !line.is_empty()).map(Item::parse).collect()
    };
    let [palliative, newborn] = section("[other]").try_into().ok().expect("the catalog has two other items");
    Catalog {
        acute: section("[acute]"),
        chronic: section("[chronic]"),
        complications: section("[complications]"),
        procedures: section("[procedures]"),
        palliative,
        newborn,
    }
});

impl Catalog {
    pub(super) fn items(&self, kind: CodeKind) -> Vec<&Item> {
        let diagnoses = self.acute.iter().chain(&self.chronic).chain(&self.complications);
        match kind {
            CodeKind::Diagnosis => diagnoses.chain([&self.palliative, &self.newborn]).collect(),
            CodeKind::Procedure => self.procedures.iter().collect(),
        }
    }
}

impl Item {
    fn parse(line: &'static str) -> Self {
        let field = |index| line.split('|').nth(index).unwrap_or("").trim();
        let list = |index| field(index).split("; ").filter(|part| !part.is_empty()).collect();
        let number = |index| field(3).split(' ').nth(index).and_then(|text| text.parse().ok()).expect("a number");
        let (icd10, icd10_listed) = field(2).split_once('>').unwrap_or((field(2), field(2)));
        let options = field(1).split('/').filter(|&option| option != "-");
        Self {
            title: field(0),
            icd9_options: options.map(|option| option.split('+').collect()).collect(),
            icd10,
            icd10_listed,
            weight: number(0),
            risk: number(1),
            days: number(2),
            names: list(4),
            symptoms: list(5),
            findings: list(6),
            treatments: list(7),
            procedure: field(8),
        }
    }

    /// What a coder records for it.
    pub(super) fn codes(&self, version: IcdVersion) -> &[&'static str] {
        match version {
            IcdVersion::Icd9 => self.icd9_options.first().map_or(&[], Vec::as_slice),
            _ => std::slice::from_ref(&self.icd10),
        }
    }

    /// The procedure that it may call for.
    pub(super) fn procedure(&self) -> Option<&'static Item> {
        CATALOG.procedures.iter().find(|procedure| procedure.title == self.procedure)
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title
    }
}
