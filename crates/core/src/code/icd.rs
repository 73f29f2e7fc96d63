//! A code, with the system that gives it its meaning.

use std::fmt;

use serde::{Serialize, Serializer};

/// The length of the longest codes, those of ICD-10.
const MAX_LENGTH: usize = 7;

/// A revision of the International Classification of Diseases, as used in US hospitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IcdVersion {
    /// ICD-9-CM.
    Icd9,
    /// ICD-10-CM for diagnoses and ICD-10-PCS for procedures.
    Icd10,
}

impl IcdVersion {
    /// The version that a column such as MIMIC-IV's `icd_version` names.
    pub fn from_number(number: u8) -> Option<Self> {
        [Self::Icd9, Self::Icd10].into_iter().find(|version| version.number() == number)
    }

    /// 9 or 10.
    pub fn number(self) -> u8 {
        match self {
            Self::Icd9 => 9,
            Self::Icd10 => 10,
        }
    }
}

impl fmt::Display for IcdVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ICD-{}", self.number())
    }
}

/// What a code describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CodeKind {
    /// Something that the patient had.
    Diagnosis,
    /// Something that was done.
    Procedure,
}

impl fmt::Display for CodeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Diagnosis => "diagnosis",
            Self::Procedure => "procedure",
        })
    }
}

/// How much of a code is kept, by the rules of van Aken et al.'s outcome tasks.
///
/// ICD-9 diagnoses that begin with E or V keep one character more. These are not always the official categories:
/// `V5861` falls in `V586`, not `V58`, and the procedure `3893` in `389`, not `38`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Grouping {
    /// The whole code.
    #[default]
    Full,
    /// `42731` becomes `4273`.
    FourDigits,
    /// `42731` becomes `427`.
    ThreeDigits,
}

impl fmt::Display for Grouping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Full => "whole codes",
            Self::FourDigits => "4 digits",
            Self::ThreeDigits => "3 digits",
        })
    }
}

/// Why some text is not a code. The text is left out, since a misread column could hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodeError {
    /// There is no letter or digit.
    #[error("the code is empty")]
    Empty,
    /// There are more than seven letters and digits.
    #[error("the code is longer than {MAX_LENGTH} characters")]
    TooLong,
    /// There is something other than letters, digits and one dot.
    #[error("the code holds something other than letters, digits and one dot")]
    Character,
    /// The dot is not where the system puts it. `18.82` is `018.82` without its zero, and must not be read as `188.2`.
    #[error("the code's dot is in the wrong place: has a leading zero been lost?")]
    MisplacedDot,
}

/// An ICD code: upper case, without its dot, and with its leading zeros.
///
/// The same spelling can mean different things in two systems, so a code carries its version and kind, and is equal
/// only to one that shares them. It is shown and serialised as its spelling.
///
/// ```
/// use noteshift_core::{Code, Grouping, IcdVersion::{Icd9, Icd10}};
///
/// assert_eq!(Code::diagnosis(Icd9, " v76.2 ")?, Code::diagnosis(Icd9, "V762")?);
/// assert_ne!(Code::diagnosis(Icd9, "01882")?, Code::diagnosis(Icd9, "1882")?);
/// assert_ne!(Code::diagnosis(Icd9, "E8490")?, Code::diagnosis(Icd10, "E8490")?);
/// assert_eq!(Code::procedure(Icd9, "03.31")?.grouped(Grouping::ThreeDigits).as_str(), "033");
/// # Ok::<(), noteshift_core::CodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    kind: CodeKind,
    version: IcdVersion,
    /// ASCII, padded with zero bytes, so that a code sorts just before the codes that it begins.
    characters: [u8; MAX_LENGTH],
}

impl Code {
    /// Reads a code in any letter case, with or without its dot and outer white space. It need not be in any edition.
    pub fn new(version: IcdVersion, kind: CodeKind, text: &str) -> Result<Self, CodeError> {
        let mut code = Self { kind, version, characters: [0; MAX_LENGTH] };
        let (mut length, mut dot) = (0, None);
        for byte in text.trim().bytes() {
            if byte == b'.' && dot.is_none() {
                dot = Some(length);
            } else if byte.is_ascii_alphanumeric() {
                *code.characters.get_mut(length).ok_or(CodeError::TooLong)? = byte.to_ascii_uppercase();
                length += 1;
            } else {
                return Err(CodeError::Character);
            }
        }
        match (length, dot) {
            (0, _) => Err(CodeError::Empty),
            (_, Some(_)) if dot != code.dot_position() => Err(CodeError::MisplacedDot),
            _ => Ok(code),
        }
    }

    /// [`Code::new`] for a diagnosis.
    pub fn diagnosis(version: IcdVersion, text: &str) -> Result<Self, CodeError> {
        Self::new(version, CodeKind::Diagnosis, text)
    }

    /// [`Code::new`] for a procedure.
    pub fn procedure(version: IcdVersion, text: &str) -> Result<Self, CodeError> {
        Self::new(version, CodeKind::Procedure, text)
    }

    /// The version that the code belongs to.
    pub fn version(&self) -> IcdVersion {
        self.version
    }

    /// Whether it is a diagnosis or a procedure.
    pub fn kind(&self) -> CodeKind {
        self.kind
    }

    /// The spelling, without a dot: `F329`.
    pub fn as_str(&self) -> &str {
        let length = self.characters.iter().position(|&byte| byte == 0).unwrap_or(MAX_LENGTH);
        std::str::from_utf8(&self.characters[..length]).expect("a code is ASCII")
    }

    /// The spelling that clinicians read: `F32.9`.
    pub fn dotted(&self) -> String {
        let mut text = self.as_str().to_owned();
        if let Some(position) = self.dot_position().filter(|&position| position < text.len()) {
            text.insert(position, '.');
        }
        text
    }

    /// The group that the code falls in. A code that is already that short is its own group.
    #[must_use]
    pub fn grouped(self, grouping: Grouping) -> Self {
        let is_supplementary = (self.version, self.kind) == (IcdVersion::Icd9, CodeKind::Diagnosis)
            && matches!(self.characters[0], b'E' | b'V');
        match grouping {
            Grouping::Full => self,
            Grouping::FourDigits => self.cut(4 + usize::from(is_supplementary)),
            Grouping::ThreeDigits => self.cut(3 + usize::from(is_supplementary)),
        }
    }

    /// The code without its last character, down to the official category: `I42` for `I420`, and nothing for `I42`.
    pub fn parent(self) -> Option<Self> {
        let length = self.as_str().len();
        (length > self.dot_position().unwrap_or(3)).then(|| self.cut(length - 1))
    }

    fn cut(mut self, length: usize) -> Self {
        self.characters[length..].fill(0);
        self
    }

    /// The characters before the dot. ICD-10-PCS has no dot.
    fn dot_position(&self) -> Option<usize> {
        match (self.version, self.kind) {
            (IcdVersion::Icd9, CodeKind::Diagnosis) if self.characters[0] == b'E' => Some(4),
            (_, CodeKind::Diagnosis) => Some(3),
            (IcdVersion::Icd9, CodeKind::Procedure) => Some(2),
            (IcdVersion::Icd10, CodeKind::Procedure) => None,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.version, self.kind, self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
