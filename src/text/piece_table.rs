use super::buffer::sort_edits;
use super::{Span, Text, TextEdit, TextFile};

/// A `PieceTable` is the content of a file, as quoted spans of existing files and new text. When it
/// is written, a quoted span keeps its bytes, even undecodable ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PieceTable(pub(super) Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Piece {
    Quote(TextFile, Span),
    New(String),
}

impl PieceTable {
    pub fn from_file(file: &TextFile) -> Self {
        Self::from_edited_file(file, &[])
    }

    /// Returns the content of `file` after `edits`. An insertion that repeats the adjacent text
    /// quotes that text.
    pub fn from_edited_file(file: &TextFile, edits: &[TextEdit]) -> Self {
        let mut pieces = Self::default();
        let mut copied_end = Span::default().end;
        for edit in sort_edits(edits) {
            pieces.quote(file, Span::new(copied_end, edit.span.start));
            match find_repeated_span(&file.text, edit) {
                Some(repeated_span) => pieces.quote(file, repeated_span),
                None => pieces.add(&edit.replacement),
            }
            copied_end = edit.span.end;
        }
        pieces.quote(file, Span::new(copied_end, file.text.span().end.max(copied_end)));
        pieces
    }

    pub fn quote(&mut self, file: &TextFile, span: Span) {
        match self.0.last_mut() {
            Some(Piece::Quote(last_file, last_span))
                if last_span.end == span.start && last_file.path == file.path =>
            {
                last_span.end = span.end;
            }
            _ => self.0.push(Piece::Quote(file.clone(), span)),
        }
    }

    pub fn add(&mut self, text: &str) {
        self.0.push(Piece::New(text.to_owned()));
    }

    /// Returns the first file that a piece quotes.
    pub fn find_quoted_file(&self) -> Option<&TextFile> {
        self.0.iter().find_map(|piece| match piece {
            Piece::Quote(file, _) => Some(file),
            Piece::New(_) => None,
        })
    }

    pub fn text(&self) -> String {
        let text = self.0.iter().map(|piece| match piece {
            Piece::Quote(file, span) => file.text.slice(*span),
            Piece::New(text) => text.into(),
        });
        text.collect()
    }
}

fn find_repeated_span(text: &Text, edit: &TextEdit) -> Option<Span> {
    if edit.span.start != edit.span.end || !edit.replacement.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let content = text.to_string();
    let offset = text.offset(edit.span.start);
    let length = edit.replacement.len();
    let mut starts = [offset.checked_sub(length), Some(offset)].into_iter().flatten();
    let start =
        starts.find(|&start| content.get(start..start + length) == Some(&edit.replacement))?;
    Some(Span::new(text.position(start), text.position(start + length)))
}

impl From<&str> for PieceTable {
    fn from(text: &str) -> Self {
        Self(vec![Piece::New(text.to_owned())])
    }
}
