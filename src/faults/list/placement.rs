//! A record's line: `ID order file`, and perhaps notes.

use std::path::{Component, Path};

use smol_str::SmolStr;

use super::Note;
use crate::faults::{Role, is_identifier};
use crate::text::{Columns, is_whitespace};

#[derive(Debug)]
pub struct Placement {
    pub order: u32,
    pub order_columns: Columns,
    pub file: SmolStr,
    pub file_columns: Columns,
    pub notes: Vec<(Note, Columns)>,
}

impl Placement {
    /// Parses a line, and gives the place of its id.
    pub(super) fn parse(line: &str) -> Option<(Self, Columns)> {
        let is_separator = |c| is_whitespace(c) || c == ',' || c == ';';
        let mut fields = line.split(is_separator).filter(|field| !field.is_empty());
        let place = |field| Columns::from_slice(line, field);
        let id = fields.next().filter(|id| is_identifier(id))?;
        let order = fields.next()?;
        // A path may hold blanks, and then ends at the name of a source.
        let first = fields.clone().next()?;
        let is_source = |field: &&str| Role::of(Path::new(field)).is_some_and(Role::is_code);
        let last =
            if Path::new(first).extension().is_some() { None } else { fields.find(is_source) };
        let file_columns = place(first).through(place(last.unwrap_or(first)));
        let placement = Self {
            order: order.parse().ok()?,
            order_columns: place(order),
            file: file_columns.text(line).into(),
            file_columns,
            notes: Note::find_all(line, file_columns.end),
        };
        Some((placement, place(id)))
    }

    /// Whether it names `path`: relative to the list as the handbook says, or by its last parts, as
    /// real lists do.
    pub fn names(&self, path: &Path) -> bool {
        let written = self.file.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        let mut actual = path.components().rev().map(Component::as_os_str);
        written
            .take_while(|&part| part != "..")
            .all(|part| actual.next().is_some_and(|a| a == part))
            && !self.file.ends_with(['.', '/'])
    }
}
