//! Tests of codes, tables and mapping.

mod codes;
mod files;
mod mapping;
mod properties;
mod real_data;
mod tables;

use noteshift_gem::{Code, Gem, IcdVersion, TableId};

/// Rows of each type. The first six codes are as in FY2018; those from X00 on are made up.
const TABLE: &str = "\
A000    0010  00000
E1122   25040 10000
F329    29620 10000
F329    311   10000
R6521   78552 10111
R6521   99592 10112
R402142 NoDx  11000
I420    4254  10000
I421    42511 00000
X00     0020  10111
X00     0021  10111
X00     0030  10112
X01     0020  10111
X01     0030  10112
X01     0040  10121
X01     0050  10122
X02     0060  10000
X02     0020  10111
X02     0030  10112
X0300XA 8300  10000
X0300XD V5889 10000
X0301XA 8301  10000
";

fn table() -> Gem {
    Gem::parse(TABLE, TableId::DiagnosesTo9).unwrap()
}

fn nine(text: &str) -> Code {
    Code::diagnosis(IcdVersion::Icd9, text).unwrap()
}

fn ten(text: &str) -> Code {
    Code::diagnosis(IcdVersion::Icd10, text).unwrap()
}

/// `a+b` for the codes of one option.
fn spell(codes: &[Code]) -> String {
    codes.iter().map(Code::as_str).collect::<Vec<_>>().join("+")
}

/// `a+b | c` for two options.
fn spell_options(options: &[Vec<Code>]) -> String {
    options.iter().map(|option| spell(option)).collect::<Vec<_>>().join(" | ")
}
