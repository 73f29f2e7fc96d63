//! A workbook's sheets, within limits.

use std::io::{self, BufReader, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx, XlsxError};
use zip::ZipArchive;

use super::EXCEL;
use super::sheet::{Sheet, text};
use crate::read::format::{COMPOUND_MAGIC, ZIP_MAGIC};
use crate::read::{Source, limits};
use crate::{Error, Limit};

pub(super) fn sheets(source: Source<'_>) -> Result<Vec<Sheet>, Error> {
    let mut loader = Loader { source, cells: 0, bytes: 0 };
    loader.check_bytes(source.size())?;
    match source.magic()? {
        magic if magic.starts_with(ZIP_MAGIC) => loader.check_expansion().and_then(|()| loader.xlsx()),
        magic if magic.starts_with(COMPOUND_MAGIC) => loader.xls(),
        _ => Err(loader.damaged("it does not begin as one; if it is a table in plain text, name it .csv")),
    }
}

struct Loader<'a> {
    source: Source<'a>,
    cells: u64,
    bytes: u64,
}

impl Loader<'_> {
    fn damaged(&self, detail: &str) -> Error {
        Error::damaged(self.source.path, EXCEL, detail)
    }

    /// The library's own messages are dropped, since they may quote a cell.
    fn unreadable(&self) -> Error {
        self.damaged("its parts cannot be read")
    }

    fn too_large(&self, limit: Limit) -> Error {
        Error::too_large(self.source.path, None, limit)
    }

    fn check_bytes(&self, bytes: u64) -> Result<(), Error> {
        let most = self.source.reader.max_bytes().min(limits::HELD_BYTES);
        if bytes > most { Err(self.too_large(Limit::TotalBytes(most))) } else { Ok(()) }
    }

    /// By the sizes that the parts state, and then by unpacking them to see that those are true.
    fn check_expansion(&self) -> Result<(), Error> {
        let mut archive = ZipArchive::new(BufReader::new(self.source.open()?)).map_err(|_| self.unreadable())?;
        let mut total = 0_u64;
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(|_| self.unreadable())?;
            let stated = part.size();
            total = total.saturating_add(stated);
            self.check_bytes(total)?;
            if total > limits::ANY_EXPANSION_BYTES.max(limits::EXPANSION * self.source.size()) {
                return Err(self.too_large(Limit::Expansion(limits::EXPANSION)));
            }
            if io::copy(&mut part.take(stated + 1), &mut io::sink()).ok() != Some(stated) {
                return Err(self.unreadable());
            }
        }
        Ok(())
    }

    fn xlsx(&mut self) -> Result<Vec<Sheet>, Error> {
        let mut book = Xlsx::new(BufReader::new(self.source.open()?)).map_err(|_| self.unreadable())?;
        let mut sheets = Vec::new();
        for (name, is_hidden) in worksheets(book.sheets_metadata()) {
            let merged = book.merge_cells_by_sheet_name(&name).map_err(|_| self.unreadable())?;
            let mut cells = book.worksheet_cells_reader(&name).map_err(|_| self.unreadable())?;
            let mut sheet = Sheet::new(name.clone(), is_hidden, &merged);
            while let Some(cell) = cells.next_cell().map_err(|_| self.unreadable())? {
                self.add(&mut sheet, cell.get_position(), cell.get_value().clone().into())?;
            }
            sheets.push(sheet);
        }
        Ok(sheets)
    }

    fn xls(&mut self) -> Result<Vec<Sheet>, Error> {
        let encrypted = || Error::Encrypted { path: self.source.path.into() };
        if let Err(XlsxError::Password) = Xlsx::new(BufReader::new(self.source.open()?)) {
            return Err(encrypted());
        }
        let mut options = XlsOptions::default();
        options.max_cells = limits::CELLS as usize;
        let mut book =
            Xls::new_with_options(BufReader::new(self.source.open()?), options).map_err(|error| match error {
                XlsError::Password => encrypted(),
                XlsError::CellLimitExceeded { .. } => self.too_large(Limit::Cells(limits::CELLS)),
                _ => self.unreadable(),
            })?;
        let mut sheets = Vec::new();
        for (name, is_hidden) in worksheets(book.sheets_metadata()) {
            let merged = book.merge_cells_by_sheet_name(&name).map_err(|_| self.unreadable())?;
            let cells = book.worksheet_range(&name).map_err(|_| self.unreadable())?;
            let (top, left) = cells.start().unwrap_or_default();
            let mut sheet = Sheet::new(name, is_hidden, &merged);
            for (row, column, value) in cells.used_cells() {
                self.add(&mut sheet, (top + row as u32, left + column as u32), value.clone())?;
            }
            sheets.push(sheet);
        }
        Ok(sheets)
    }

    /// A workbook keeps a repeated text once, so its size says little about this.
    fn add(&mut self, sheet: &mut Sheet, (row, column): (u32, u32), value: Data) -> Result<(), Error> {
        let text = text(value);
        if text.is_empty() {
            return Ok(());
        }
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + text.len() as u64);
        self.check_bytes(self.bytes)?;
        if self.cells > limits::CELLS {
            return Err(self.too_large(Limit::Cells(limits::CELLS)));
        }
        if u64::from(column) >= limits::FIELDS {
            return Err(self.too_large(Limit::Fields(limits::FIELDS)));
        }
        sheet.set(row, column as usize, text);
        Ok(())
    }
}

/// The name of each sheet that has cells, and whether it is hidden.
fn worksheets(sheets: &[calamine::Sheet]) -> Vec<(String, bool)> {
    let with_cells = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    with_cells.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)).collect()
}
