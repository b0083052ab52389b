use std::fmt;

use serde::Serialize;

use crate::text::Columns;

/// A word after the file in a record: one of the handbook's marks, or one of its kinds of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(into = "&str")]
pub enum Note {
    /// Another seeder made the same fault
    #[value(name = "DUP")]
    Duplicate,
    /// Too many tests find it
    Easy,
    /// No test finds it
    #[value(name = "N-EXP")]
    NotExposed,
    /// Its kind: a variable's definition or value
    Variable,
    /// Its kind: a path, a condition or a call
    ControlFlow,
    /// Its kind: a construct of the language, such as inheritance
    Language,
}

impl Note {
    pub const MARKS: [Self; 3] = [Self::Duplicate, Self::Easy, Self::NotExposed];
    pub const KINDS: [Self; 3] = [Self::Variable, Self::ControlFlow, Self::Language];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::MARKS.into_iter().chain(Self::KINDS)
    }

    pub fn is_kind(self) -> bool {
        Self::KINDS.contains(&self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Duplicate => "DUP",
            Self::Easy => "easy",
            Self::NotExposed => "N-EXP",
            Self::Variable => "variable",
            Self::ControlFlow => "control-flow",
            Self::Language => "language",
        }
    }

    /// The notes from a column on, in any letter case and with any separator, up to a comment.
    pub(super) fn find_all(line: &str, from: u32) -> Vec<(Self, Columns)> {
        let rest = &line[from as usize..];
        let comment = ["#", "//", "/*"].iter().filter_map(|opener| rest.find(opener)).min();
        let words = rest[..comment.unwrap_or(rest.len())].split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let at = |index: usize, note: Self| {
            let written = words.get(index..index + note.name().split('-').count())?;
            let is_spelt =
                note.name().split('-').zip(written).all(|(a, b)| a.eq_ignore_ascii_case(b));
            let place = |word| Columns::from_slice(line, word);
            is_spelt.then(|| (note, place(written[0]).through(place(written[written.len() - 1]))))
        };
        (0..words.len())
            .flat_map(|index| Self::all().filter_map(move |note| at(index, note)))
            .collect()
    }
}

impl From<Note> for &str {
    fn from(note: Note) -> Self {
        note.name()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Note;

    #[test]
    fn notes_are_read_as_people_type_them() {
        let notes = Note::find_all("easy.c dup,(Control Flow) n_exp # not easy", 6);
        assert_eq!(
            notes.iter().map(|note| note.0).collect::<Vec<_>>(),
            [Note::Duplicate, Note::ControlFlow, Note::NotExposed]
        );
    }
}
