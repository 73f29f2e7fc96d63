//! Arrow's values as the text of cells.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, LargeStringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use super::json_cell::list;
use super::limits;

/// A column as text. A dictionary is not expanded, since a small one can stand for any amount of text.
pub(super) struct Cells<'a> {
    column: &'a ArrayRef,
    values: LargeStringArray,
    keys: Option<Vec<usize>>,
}

impl<'a> Cells<'a> {
    pub(super) fn of(column: &'a ArrayRef, takes_lists: bool) -> Result<Self, &'static str> {
        let dictionary = column.as_any_dictionary_opt().filter(|dictionary| !dictionary.values().is_empty());
        let values = dictionary.map_or(column, |dictionary| dictionary.values());
        let values = match values.data_type() {
            DataType::List(_) if takes_lists => lists(values.as_list::<i32>().iter()),
            DataType::LargeList(_) if takes_lists => lists(values.as_list::<i64>().iter()),
            DataType::FixedSizeList(..) if takes_lists => lists(values.as_fixed_size_list().iter()),
            _ => to_text(values),
        }?;
        Ok(Self { column, values, keys: dictionary.map(|dictionary| dictionary.normalized_keys()) })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.column.len()).map(|row| self.get(row))
    }

    /// Empty for a null.
    pub(super) fn get(&self, row: usize) -> &str {
        let value = self.keys.as_ref().map_or(row, |keys| keys[row]);
        if self.column.is_null(row) || self.values.is_null(value) { "" } else { self.values.value(value) }
    }
}

fn lists(cells: impl Iterator<Item = Option<ArrayRef>>) -> Result<LargeStringArray, &'static str> {
    let text = |items: ArrayRef| {
        if items.len() as u64 >= limits::FIELDS {
            return Err("a list that is too long");
        }
        Ok(list(to_text(&items)?.iter().flatten()))
    };
    cells.map(|cell| cell.map(text).transpose()).collect()
}

/// The error says what the column holds instead. Arrow's own is dropped, since it may quote a value.
pub(super) fn to_text(cells: &ArrayRef) -> Result<LargeStringArray, &'static str> {
    let options = CastOptions { safe: false, ..CastOptions::default() };
    let cast = |to: &DataType| {
        cast_with_options(cells, to, &options)
            .map_err(|_| "bytes that are not UTF-8, or other values with no text form")
    };
    match cells.data_type() {
        DataType::Dictionary(_, values) => to_text(&cast(values)?),
        // Named zones need a database of them. The instant is the same in UTC.
        DataType::Timestamp(unit, Some(zone)) if &**zone != "+00:00" => {
            to_text(&cast(&DataType::Timestamp(*unit, Some("+00:00".into())))?)
        }
        DataType::Float32 => Ok(floats(cells.as_primitive::<Float32Type>().iter())),
        DataType::Float64 => Ok(floats(cells.as_primitive::<Float64Type>().iter())),
        DataType::FixedSizeBinary(_) => {
            let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
            Ok(cells.as_fixed_size_binary().iter().map(|cell| cell.map(hex)).collect())
        }
        other if other.is_nested() => Err("lists or structures where single values are needed"),
        _ => Ok(cast(&DataType::LargeUtf8)?.as_string().clone()),
    }
}

/// pandas turns a column of integers with a gap into floats with NaN, so 17.0 reads as `17`, and NaN as null.
fn floats<F: Copy + Into<f64> + ToString>(cells: impl Iterator<Item = Option<F>>) -> LargeStringArray {
    cells.map(|cell| cell.filter(|&float| !float.into().is_nan()).map(|float| float.to_string())).collect()
}
