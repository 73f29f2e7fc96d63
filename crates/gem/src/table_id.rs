//! The four tables, and how their files are named.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use noteshift_core::{Code, CodeError, CodeKind, IcdVersion};
use serde::{Serialize, Serializer};

/// Which of the four tables a GEM is. It is shown and parsed as a name such as `diagnoses-10-to-9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TableId {
    /// ICD-10-CM to ICD-9-CM, as in `2018_I10gem.txt`.
    DiagnosesTo9,
    /// ICD-10-PCS to ICD-9 procedures, as in `gem_pcsi9.txt`.
    ProceduresTo9,
    /// ICD-9-CM to ICD-10-CM, as in `2018_I9gem.txt`.
    DiagnosesTo10,
    /// ICD-9 procedures to ICD-10-PCS, as in `gem_i9pcs.txt`.
    ProceduresTo10,
}

impl TableId {
    /// All four.
    pub const ALL: [Self; 4] = [Self::DiagnosesTo9, Self::ProceduresTo9, Self::DiagnosesTo10, Self::ProceduresTo10];

    /// The table that a file holds, if it has kept the name that CMS or NBER gave it, in any letter case.
    pub fn from_file_name(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        Self::ALL.into_iter().find(|table_id| table_id.name_parts().iter().any(|part| name.contains(part)))
    }

    /// Whether the table holds diagnoses or procedures.
    pub fn kind(self) -> CodeKind {
        match self {
            Self::DiagnosesTo9 | Self::DiagnosesTo10 => CodeKind::Diagnosis,
            Self::ProceduresTo9 | Self::ProceduresTo10 => CodeKind::Procedure,
        }
    }

    /// The version that it maps from.
    pub fn source(self) -> IcdVersion {
        if self.target() == IcdVersion::Icd9 { IcdVersion::Icd10 } else { IcdVersion::Icd9 }
    }

    /// The version that it maps to.
    pub fn target(self) -> IcdVersion {
        match self {
            Self::DiagnosesTo9 | Self::ProceduresTo9 => IcdVersion::Icd9,
            Self::DiagnosesTo10 | Self::ProceduresTo10 => IcdVersion::Icd10,
        }
    }

    /// Reads `text` as a code of the kind and version that the table maps from.
    pub fn source_code(self, text: &str) -> Result<Code, CodeError> {
        Code::new(self.source(), self.kind(), text)
    }

    /// Whether `code` is of the kind and version that the table maps from.
    pub fn covers(self, code: Code) -> bool {
        (code.version(), code.kind()) == (self.source(), self.kind())
    }

    /// The name that flags and results use.
    pub fn name(self) -> &'static str {
        match self {
            Self::DiagnosesTo9 => "diagnoses-10-to-9",
            Self::ProceduresTo9 => "procedures-10-to-9",
            Self::DiagnosesTo10 => "diagnoses-9-to-10",
            Self::ProceduresTo10 => "procedures-9-to-10",
        }
    }

    /// What CMS's file name holds, then NBER's.
    fn name_parts(self) -> [&'static str; 2] {
        match self {
            Self::DiagnosesTo9 => ["i10gem", "icd10cmtoicd9"],
            Self::ProceduresTo9 => ["gem_pcsi9", "icd10pcstoicd9"],
            Self::DiagnosesTo10 => ["i9gem", "icd9toicd10cm"],
            Self::ProceduresTo10 => ["gem_i9pcs", "icd9toicd10pcs"],
        }
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for TableId {
    type Err = noteshift_core::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|table_id| table_id.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Self::Err::setting("table", format!("must be one of {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

impl Serialize for TableId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
