//! A matrix in SIR's format, with the place of each label.

mod parse;

use std::ops::Range;
use std::sync::OnceLock;

use super::Matrix;
use super::universe::{Test, Universe};
use crate::faults::Refusal;
use crate::text::{LineChange, Location, TextFile};

#[derive(Clone, Debug)]
pub struct MatrixFile {
    pub file: TextFile,
    pub matrix: Matrix,
    /// Lines, and what is wrong with them. With any, the cells are not to be relied on.
    pub problems: Vec<(u32, String)>,
    /// The line that counts the columns.
    pub header_line: u32,
    /// In the order of their lines.
    labels: Vec<(u32, Label)>,
    middle: Range<u32>,
    universe: OnceLock<Option<Universe>>,
}

/// With an index from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Test(u32),
    Column(u32),
}

impl MatrixFile {
    pub fn new(file: TextFile) -> Self {
        parse::parse(file)
    }

    /// Follows one edit, which gave `file`.
    pub fn update(&mut self, file: TextFile, change: LineChange) {
        match parse::update_row(self, &file.text, change) {
            Some(()) => self.file = file,
            None => *self = Self::new(file),
        }
    }

    /// Whether one of the first lines is a matrix's count. A title may stand above it.
    pub fn looks_like(lines: impl Iterator<Item: AsRef<str>>) -> bool {
        first_lines(lines).any(|line| parse::is_count(line.as_ref()))
    }

    pub fn declared_columns(lines: impl Iterator<Item: AsRef<str>>) -> Option<usize> {
        first_lines(lines).find_map(|line| parse::count(line.as_ref(), parse::COLUMNS))
    }

    pub fn require_sound(&self) -> Result<(), Refusal> {
        self.problems.first().map_or(Ok(()), |(line, problem)| {
            Err(Refusal(format!("{}:{}: {problem}", self.file.name(), line + 1)))
        })
    }

    pub fn place(&self, line: u32) -> Location {
        self.file.at(self.file.text.content_span(line))
    }

    pub fn labels_on(&self, lines: Range<u32>) -> &[(u32, Label)] {
        let before = |line| self.labels.partition_point(|label| label.0 < line);
        &self.labels[before(lines.start)..before(lines.end.max(lines.start))]
    }

    /// The middle section, if it lists the tests. It may be a script instead.
    pub fn universe(&self) -> Option<&Universe> {
        let read = || Universe::of_lines(self.file.clone(), self.middle.clone());
        let lists_the_tests =
            |universe: &Universe| universe.tests.len() == self.matrix.test_count();
        self.universe.get_or_init(|| Some(read()).filter(lists_the_tests)).as_ref()
    }

    pub fn test(&self, index: usize) -> Option<&Test> {
        self.universe()?.tests.get(index)
    }
}

fn first_lines<L: AsRef<str>>(lines: impl Iterator<Item = L>) -> impl Iterator<Item = L> {
    lines.take(100).filter(|line| !line.as_ref().trim().is_empty()).take(8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::fixture::seeded_config;
    use crate::text::{Span, TextEdit};

    fn read(text: &str) -> MatrixFile {
        MatrixFile::new(TextFile::new("/fault-matrix", text))
    }

    proptest! {
        #![proptest_config(seeded_config(400))]

        #[test]
        fn what_is_written_is_read_back_however_it_was_saved(matrix in Matrix::arbitrary()) {
            let clean = matrix.to_sir(&"-P[a]\n".repeat(matrix.test_count()));
            for text in [
                clean.replace('\n', "\r\n"),
                clean.replace('\n', "\r"),
                clean.replace('\n', " \n\n").replace('\t', "     "),
                clean.replace(":\n\t", ": "),
                clean.to_uppercase(),
                format!("\u{feff}{}", clean.trim_end()),
                format!("Results of May\n\n{clean}"),
                clean.clone(),
            ] {
                let file = read(&text);
                prop_assert_eq!(&file.problems, &[]);
                prop_assert_eq!(&file.matrix, &matrix);
                prop_assert!(file.universe().is_some());
            }
        }

        #[test]
        fn an_edited_matrix_is_read_as_a_fresh_one(
            matrix in Matrix::arbitrary(),
            edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(&["", "0", "1", "\n", "\nv1:", "\nunitest0:\n"][..])), 1..8),
        ) {
            let mut edited = read(&matrix.to_sir(""));
            for (place, deleted, inserted) in edits {
                let mut file = edited.file.clone();
                let length = file.text.to_string().len();
                let start = place.index(length);
                let [start, end] = [start, length.min(start + deleted)].map(|at| file.text.position(at));
                let change = file.text.apply(&TextEdit::replace(Span::new(start, end), inserted));
                edited.update(file.clone(), change);
                let fresh = MatrixFile::new(file);
                prop_assert_eq!((&edited.matrix, &edited.labels, &edited.problems), (&fresh.matrix, &fresh.labels, &fresh.problems));
            }
        }
    }

    #[test]
    fn cells_are_read_by_their_labels() {
        let file = read(
            "2 listversions\n2 listtests\nunitest1:\nv2:\n1\nv1:\n0\nunitest0:\nv2:\n0\nv1:\n1",
        );
        assert_eq!(file.matrix, Matrix::of_rows("10 01"));
        assert!(file.universe().is_none());
    }

    #[test]
    fn counts_past_the_limit_take_no_memory() {
        let file = read("4000000000 listversions\n4000000000 listtests\nunitest0:\nv1:\n1\n");
        assert!(file.problems[0].1.contains("may have"), "{:?}", file.problems);
    }
}
