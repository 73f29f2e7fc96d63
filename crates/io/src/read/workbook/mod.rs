//! Excel workbooks. Which sheet holds the notes, and where its table starts.

mod load;
mod sheet;

use self::sheet::Sheet;
use super::columns::alike;
use super::notes::Notes;
use super::{Source, header};
use crate::Error;
use crate::guard::guarded;

const EXCEL: &str = "an Excel workbook";
/// The most that Excel keeps in a cell, in UTF-16 units.
const FULL_CELL: usize = 32_767;
/// The last rows of the old format and of the new, counted from 0.
const LAST_ROWS: [u32; 2] = [65_535, 1_048_575];

pub(super) fn read(source: Source<'_>, notes: &mut Notes<'_>) -> Result<(), Error> {
    let path = source.path;
    let mut sheets = guarded(path, EXCEL, || load::sheets(source))?;
    sheets.retain(|sheet| sheet.rows().next().is_some());
    let sheet = choose(source, &sheets)?;
    if source.reader.sheet.is_none() && sheets.len() > 1 {
        // A warning may be shared, and a sheet may be named after a patient.
        let (all, path) = (sheets.len(), path.display());
        notes.remarks.warn(format!(
            "{path} has {all} sheets, and only the one with the notes' column was read; --sheet names another"
        ));
    }
    read_sheet(source, sheet, notes)
}

fn names<'a>(sheets: impl IntoIterator<Item = &'a Sheet>) -> Vec<String> {
    sheets.into_iter().map(|sheet| sheet.name.clone()).collect()
}

/// The sheet that was named, or the one that has the text column. A hidden sheet gives way to one that is shown.
fn choose<'a>(source: Source<'_>, sheets: &'a [Sheet]) -> Result<&'a Sheet, Error> {
    let path = source.path.into();
    if let Some(name) = &source.reader.sheet {
        let named = sheets.iter().find(|sheet| alike(&sheet.name, name));
        return named.ok_or_else(|| Error::MissingSheet { path, sheet: name.clone(), found: names(sheets) });
    }
    let has_header = |sheet: &&Sheet| header::among(source, &sheet.top()).is_some();
    let (hidden, shown): (Vec<_>, Vec<_>) = sheets.iter().filter(has_header).partition(|sheet| sheet.is_hidden);
    match if shown.is_empty() { &hidden[..] } else { &shown[..] } {
        // Its error will list the columns that it does have.
        [] => sheets.iter().max_by_key(|sheet| sheet.rows().count()).ok_or(Error::Empty { path }),
        [sheet] => Ok(sheet),
        several => Err(Error::SeveralSheets { path, found: names(several.iter().copied()) }),
    }
}

fn read_sheet(source: Source<'_>, sheet: &Sheet, notes: &mut Notes<'_>) -> Result<(), Error> {
    let top = sheet.top();
    let Some(titles) = header::among(source, &top) else { return Err(header::missing_column(source, &[top])) };
    let names: Vec<_> = top[titles].fields().collect();
    let mut table = notes.table(source.path, &names)?;
    let (text, used) = (table.layout().text, table.used());
    let mut full_cells = 0;
    for row in sheet.rows().skip(titles + 1) {
        // A report may repeat its header on each page.
        let is_header = used.len() > 1 && used.iter().all(|&column| sheet.cell(row, column) == names[column]);
        if !is_header && sheet.first_row_of(row, text) == row {
            full_cells += usize::from(sheet.cell(row, text).encode_utf16().count() == FULL_CELL);
            table.push(Some(u64::from(row) + 1), |column| sheet.cell(row, column))?;
        }
    }
    let path = source.path.display();
    if full_cells > 0 {
        notes.remarks.warn(format!(
            "{full_cells} of the notes of {path} fill a cell's {FULL_CELL} characters, so Excel has probably cut them off"
        ));
    }
    if sheet.rows().last().is_some_and(|row| LAST_ROWS.contains(&row)) {
        notes.remarks.warn(format!("{path} ends on a sheet's last row, so Excel has probably dropped the rest"));
    }
    Ok(())
}
