//! Mapped codes as a file.

use std::path::Path;

use noteshift_core::{Admission, Code, CodeMapper, Result};
use noteshift_gem::Impact;

use super::all_codes;

const HEADER: [&str; 9] =
    ["hadm_id", "kind", "icd_version", "icd_code", "targets", "resolution", "standing", "via", "dropped"];

/// Writes a CSV row for each code of each admission, with its targets and how it got them, and returns the totals.
///
/// The rows of a dropped admission are written too, and marked, so that the file says why it was dropped.
pub fn write_mapped(path: impl AsRef<Path>, admissions: &[Admission], mapper: &dyn CodeMapper) -> Result<Impact> {
    let codes = || admissions.iter().map(|admission| all_codes(admission).collect::<Vec<_>>());
    let impact = Impact::measure(mapper, codes())?;
    noteshift_io::write_csv(path, |file| -> Result<()> {
        file.row(HEADER)?;
        for (admission, codes) in admissions.iter().zip(codes()) {
            let mapped = mapper.map(&codes)?;
            for record in mapped.records() {
                let source = record.source();
                file.row([
                    admission.id.to_string(),
                    source.kind().to_string(),
                    source.version().number().to_string(),
                    source.to_string(),
                    record.targets().iter().map(Code::as_str).collect::<Vec<_>>().join(" "),
                    record.resolution().to_string(),
                    record.standing().to_string(),
                    record.via().map(|via| via.to_string()).unwrap_or_default(),
                    u8::from(mapped.is_dropped()).to_string(),
                ])?;
            }
        }
        Ok(())
    })?;
    Ok(impact)
}
