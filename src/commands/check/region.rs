use serde::Serialize;

use crate::text::{ColumnUnit, Location, Span, Text};
use crate::workspace::Workspace;

/// A span as `check` prints it. Lines and columns count from 1, and a column counts characters.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl Region {
    pub fn new(workspace: &Workspace, location: &Location) -> Self {
        let text = get_text(workspace, location);
        let Span { start, end } = location.span;
        let get_column = |position| text.column_in(position, ColumnUnit::Character) + 1;
        Self {
            line: start.line + 1,
            column: get_column(start),
            end_line: end.line + 1,
            end_column: get_column(end),
        }
    }
}

/// Returns the text of the file of `location`.
pub fn get_text(workspace: &Workspace, location: &Location) -> Text {
    workspace.file(&location.path).map_or_default(|file| file.text.clone())
}
