//! `FaultSeeds.h` and `FaultSeeds.org`. Either may hold either form of line.

mod define;
mod note;
mod parse;
mod placement;

pub use define::{CommentStyle, Define, Switch};
pub use note::Note;
pub use placement::Placement;

use super::{FaultId, Role, split_word};
use crate::text::{Columns, Location, Span, TextEdit, TextFile};

#[derive(Debug)]
pub struct List {
    pub file: TextFile,
    pub role: Role,
    pub entries: Vec<Entry>,
    /// Lines in no known form.
    pub malformed: Vec<Span>,
}

#[derive(Debug)]
pub struct Entry {
    pub id: FaultId,
    pub line: u32,
    pub id_columns: Columns,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    /// `#define ID`, live or in a comment.
    Define(Define),
    /// `ID 2 File.cpp`, and perhaps notes.
    Placement(Placement),
}

impl List {
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn entry_at(&self, line: u32) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.line == line)
    }

    pub fn has_malformed_line_for(&self, id: &str) -> bool {
        self.malformed.iter().any(|&span| split_word(&self.file.text.slice(span)).0 == id)
    }

    pub fn id_location(&self, entry: &Entry) -> Location {
        self.file.at(entry.id_span())
    }

    /// Whether its lines are `ID order file`: a record, or the header of a Java subject.
    pub fn has_placements(&self) -> bool {
        self.entries.first().map_or(self.role == Role::Record, |first| first.placement().is_some())
    }

    /// Whether it is the handbook's catalogue: two or more lines, all live.
    pub fn is_catalogue(&self) -> bool {
        self.entries.len() >= 2 && self.entries.iter().all(Entry::is_live)
    }

    /// An edit that adds lines after the last entry.
    pub fn append(&self, lines: &[String]) -> TextEdit {
        let text = &self.file.text;
        let last = self.entries.last().map(|last| last.line + 1);
        text.insert_lines(last.unwrap_or(text.line_count()), lines)
    }

    /// A new line in this list's own form. A new fault is off, except in a catalogue.
    pub fn new_line(&self, id: &str, order: u32, file: &str) -> String {
        if self.has_placements() {
            return format!("{id} {order} {file}");
        }
        if self.is_catalogue() {
            return format!("#define {id}");
        }
        CommentStyle::for_new_line(self).line(id)
    }

    /// Takes their lines out, but leaves the start and the end of a longer comment.
    pub fn delete<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<TextEdit> {
        let (mut edits, mut lines) = (Vec::new(), Vec::new());
        for entry in entries {
            let line = self.file.text.line(entry.line);
            match entry.define().and_then(|define| define.without_its_comment(&line)) {
                Some(columns) => edits.push(TextEdit::replace(columns.on(entry.line), "")),
                None => lines.push(entry.line..entry.line + 1),
            }
        }
        [edits, self.file.text.delete_each(lines)].concat()
    }
}

impl Entry {
    pub fn id_span(&self) -> Span {
        self.id_columns.on(self.line)
    }

    pub fn define(&self) -> Option<&Define> {
        match &self.form {
            Form::Define(define) => Some(define),
            Form::Placement(_) => None,
        }
    }

    pub fn placement(&self) -> Option<&Placement> {
        match &self.form {
            Form::Placement(placement) => Some(placement),
            Form::Define(_) => None,
        }
    }

    pub fn is_disabled(&self) -> bool {
        self.define().is_some_and(|define| define.switch == Switch::Disabled)
    }

    pub fn is_live(&self) -> bool {
        self.define().is_some_and(|define| define.switch == Switch::Live)
    }
}
