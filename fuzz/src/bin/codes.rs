//! Any text is refused as a code, or is one that survives being written and grouped.

#![no_main]

use noteshift_gem::{Code, CodeKind, Grouping, IcdVersion};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for version in [IcdVersion::Icd9, IcdVersion::Icd10] {
        for kind in [CodeKind::Diagnosis, CodeKind::Procedure] {
            let Ok(code) = Code::new(version, kind, text) else { continue };
            assert_eq!(code.as_str(), text.trim().replace('.', "").to_uppercase());
            assert_eq!(Code::new(version, kind, &code.dotted()), Ok(code));
            let groups = [Grouping::FourDigits, Grouping::ThreeDigits].map(|grouping| code.grouped(grouping));
            for wider in groups.into_iter().chain(code.parent()) {
                assert!(code.as_str().starts_with(wider.as_str()));
                assert_eq!(wider.dotted().replace('.', ""), wider.as_str());
            }
        }
    }
});
