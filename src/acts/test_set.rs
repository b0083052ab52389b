//! The rows of `[Test Set]`, and the parameter of each column.

use super::syntax::{Item, ParsedLine};
use super::{Declaration, Model};
use crate::text::Columns;

pub struct TestSet<'a> {
    pub header: Option<Row<'a>>,
    /// Nothing for a name in the header that is not a parameter's.
    pub columns: Vec<Option<Declaration<'a>>>,
    pub rows: Vec<Row<'a>>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: u32,
    pub parsed: &'a ParsedLine,
    cells: &'a [Columns],
}

impl<'a> TestSet<'a> {
    /// Without a header, the columns are all the parameters in order.
    pub fn of(model: &'a Model) -> Self {
        let rows = model.lines_of(super::syntax::Section::TestSet).filter_map(|(line, parsed)| {
            match &parsed.item {
                Item::TestRow(cells) => Some(Row { line, parsed, cells }),
                _ => None,
            }
        });
        let mut rows: Vec<_> = rows.filter(|row| row.cells().next().is_some()).collect();
        let Some(&first) = rows.first() else {
            return Self { header: None, columns: Vec::new(), rows };
        };

        let in_order: Vec<_> =
            model.declarations().filter(|d| !d.parameter.is_auxiliary).map(Some).collect();
        let is_value = |column: usize, text| {
            in_order.get(column).copied().flatten().is_some_and(|d| d.find_value(text).is_some())
        };
        let is_name = |(column, (_, text)): (usize, (Columns, &'a str))| {
            model.parameter(text).is_some() && !is_value(column, text)
        };
        if !first.cells().enumerate().any(is_name) {
            return Self { header: None, columns: in_order, rows };
        }
        let columns = first.cells().map(|(_, name)| model.parameter(name)).collect();
        Self { header: Some(rows.remove(0)), columns, rows }
    }
}

impl<'a> Row<'a> {
    pub const ANY: &'static str = "*";

    /// Without the quotes, and the empty cells at the end, that a spreadsheet adds.
    pub fn cells(self) -> impl ExactSizeIterator<Item = (Columns, &'a str)> {
        let used =
            self.cells.iter().rposition(|cell| cell.start < cell.end).map_or(0, |last| last + 1);
        self.cells[..used].iter().map(|&cell| {
            let text = self.parsed.slice(cell);
            let text = text.strip_circumfix('"', '"').unwrap_or(text);
            (Columns::from_slice(&self.parsed.text, text), text)
        })
    }
}
