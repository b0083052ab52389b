//! One pass over the lines. Rows and columns may come in any order.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::{Label, MatrixFile};
use crate::matrix::Matrix;
use crate::text::{LineChange, Span, Text, TextFile, is_whitespace, message_format};

pub(super) const COLUMNS: &str = "listversions";
const TESTS: &str = "listtests";

const MAX_PROBLEMS: usize = 1000;

struct Reader<'a> {
    read: &'a mut MatrixFile,
    seen_tests: FixedBitSet,
    /// The current test's line, and its index unless it is to be left out.
    row: Option<(u32, Option<usize>)>,
    seen_columns: FixedBitSet,
    /// Likewise for a column's label whose cell is still to come.
    cell: Option<(u32, Option<usize>)>,
}

pub(super) fn parse(file: TextFile) -> MatrixFile {
    let text = file.text.to_string();
    let mut lines = filled_lines(&text).peekable();
    let mut read = MatrixFile {
        file,
        matrix: Matrix::default(),
        problems: Vec::new(),
        header_line: 0,
        labels: Vec::new(),
        middle: 0..0,
        universe: OnceLock::new(),
    };

    let (mut columns, mut tests) = (None, None);
    while let Some((line, text)) = lines.next_if(|(_, text)| label(text, "unitest").is_none()) {
        for (found, word) in [(&mut columns, COLUMNS), (&mut tests, TESTS)] {
            if let Some(count) = found.is_none().then(|| count(text, word)).flatten() {
                (*found, read.middle.start) = (Some((line, count)), line + 1);
            }
        }
    }
    read.middle.end = lines.peek().map_or(read.file.text.line_count(), |&(line, _)| line);
    read.header_line = columns.or(tests).map_or(0, |(line, _)| line);
    let (Some((_, columns)), Some((tests_line, tests))) = (columns, tests) else {
        let word = if columns.is_none() { COLUMNS } else { TESTS };
        read.problems.push((read.header_line, format!("expected a line such as `3 {word}`")));
        return read;
    };
    if let Err(message) = Matrix::require_within_limits(tests, columns) {
        read.problems.push((read.header_line, message));
        return read;
    }

    read.matrix = Matrix::new(tests, columns);
    let mut reader = Reader::new(&mut read);
    lines.for_each(|(line, text)| reader.line(line, text));
    reader.finish(tests_line);
    read
}

/// Reads one test's lines again, if the edit that gave `text` and every problem lie within those.
pub(super) fn update_row(read: &mut MatrixFile, text: &Text, change: LineChange) -> Option<()> {
    let is_test = |label: &(u32, Label)| matches!(label.1, Label::Test(_));
    let after_start = read.labels.partition_point(|label| label.0 < change.start);
    let first = read.labels[..after_start].iter().rposition(is_test)?;
    let next =
        read.labels[after_start..].iter().position(is_test).map(|offset| after_start + offset);
    let (start, Label::Test(row)) = read.labels[first] else { return None };
    let end = next.map_or(read.file.text.line_count(), |next| read.labels[next].0);
    let are_all_here = read.problems.len() < MAX_PROBLEMS
        && read.problems.iter().all(|it| (start..end).contains(&it.0));
    if end < change.old_lines().end || !are_all_here {
        return None;
    }
    let [old, new] = [(&read.file.text, end), (text, change.moved(end))]
        .map(|(text, end)| text.slice(Span::lines(start..end)).into_owned());
    // A test's label, even a wrong one, concerns other tests too.
    let is_one_row =
        |text: &str| filled_lines(text).skip(1).all(|(_, line)| label(line, "unitest").is_none());
    let is_repeated = read.problems.iter().any(|it| it.0 == start)
        && read.labels[..first].iter().any(|it| it.1 == Label::Test(row));
    if !is_one_row(&old) || !is_one_row(&new) || is_repeated {
        return None;
    }

    let below = read.labels.split_off(next.unwrap_or(read.labels.len()));
    read.labels.truncate(first);
    read.problems.clear();
    read.matrix.clear(row as usize);
    let mut reader = Reader::new(read);
    filled_lines(&new).for_each(|(line, text)| reader.line(start + line, text));
    reader.end_row();
    read.problems.sort_by_key(|&(line, _)| line);
    read.labels.extend(below.into_iter().map(|(line, label)| (change.moved(line), label)));
    Some(())
}

pub(super) fn is_count(line: &str) -> bool {
    count(line, COLUMNS).or_else(|| count(line, TESTS)).is_some()
}

pub(super) fn count(line: &str, word: &str) -> Option<usize> {
    let (number, rest) = number(line.trim_matches(is_whitespace))?;
    rest.eq_ignore_ascii_case(word).then_some(number)
}

/// The number of `v3:` or `unitest3:`, and what follows it.
fn label<'a>(text: &'a str, word: &str) -> Option<(usize, &'a str)> {
    let (_, rest) =
        text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word))?;
    let (number, rest) = number(rest)?;
    Some((number, rest.strip_prefix(':')?.trim_start()))
}

fn number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(usize::MAX), rest.trim_start()))
}

/// Numbered and trimmed. Lines are a few bytes long, and the rope's iterator would take most of
/// the time.
fn filled_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    let ends = (0..=bytes.len()).filter(|&at| match bytes.get(at) {
        Some(b'\r') => bytes.get(at + 1) != Some(&b'\n'),
        byte => matches!(byte, Some(b'\n') | None),
    });
    let lines = ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end]);
    (0..)
        .zip(lines.map(|line| line.trim_matches(is_whitespace)))
        .filter(|(_, line)| !line.is_empty())
}

impl<'a> Reader<'a> {
    fn new(read: &'a mut MatrixFile) -> Self {
        let [seen_tests, seen_columns] =
            [read.matrix.test_count(), read.matrix.columns().len()].map(FixedBitSet::with_capacity);
        Self { read, seen_tests, row: None, seen_columns, cell: None }
    }

    fn line(&mut self, line: u32, text: &str) {
        if let Some((number, rest)) = label(text, "v") {
            self.start_cell(line, number);
            if !rest.is_empty() {
                self.value(line, rest);
            }
        } else if let Some((test, "")) = label(text, "unitest") {
            self.start_row(line, test);
        } else {
            self.value(line, text);
        }
    }

    fn start_row(&mut self, line: u32, test: usize) {
        self.end_row();
        let count = self.seen_tests.len();
        self.row = Some((line, None));
        if test >= count {
            let tests = message_format::pluralize(count, "test");
            return self.report(
                line,
                format!("there is no `unitest{test}` among {tests}, which count from 0"),
            );
        }
        self.read.labels.push((line, Label::Test(test as u32)));
        if self.seen_tests.put(test) {
            return self.report(line, format!("`unitest{test}` stands twice"));
        }
        self.row = Some((line, Some(test)));
    }

    fn start_cell(&mut self, line: u32, number: usize) {
        self.end_cell();
        let count = self.seen_columns.len();
        self.cell = Some((line, None));
        if !(1..=count).contains(&number) {
            let versions = message_format::pluralize(count, "version");
            return self.report(
                line,
                format!("there is no `v{number}` among {versions}, which count from 1"),
            );
        }
        self.read.labels.push((line, Label::Column(number as u32 - 1)));
        if self.seen_columns.put(number - 1) {
            return self.report(line, format!("`v{number}` stands twice for this test"));
        }
        self.cell = Some((line, Some(number - 1)));
    }

    fn value(&mut self, line: u32, text: &str) {
        let expected = match (self.cell.take(), text) {
            (Some(_), "0") => return,
            (Some((_, column)), "1") => {
                if let (Some((_, Some(test))), Some(column)) = (self.row, column) {
                    self.read.matrix.set(test, column);
                }
                return;
            }
            (Some(_), _) => "0 or 1",
            (None, _) => "a label such as `v1:` or `unitest0:`",
        };
        self.report(line, format!("expected {expected}, not `{}`", message_format::truncate(text)));
    }

    fn end_cell(&mut self) {
        if let Some((line, _)) = self.cell.take() {
            self.report(line, "expected 0 or 1 after this label".into());
        }
    }

    fn end_row(&mut self) {
        self.end_cell();
        if let Some((line, Some(test))) = self.row.take()
            && !self.seen_columns.is_full()
            && self.read.problems.len() < MAX_PROBLEMS
        {
            let missing = self.seen_columns.zeroes().map(|column| format!("v{}", column + 1));
            self.report(
                line,
                format!("`unitest{test}` lacks {}", message_format::join_code_list(missing, "and")),
            );
        }
        self.seen_columns.clear();
    }

    fn finish(mut self, tests_line: u32) {
        self.end_row();
        if !self.seen_tests.is_full() {
            let missing = self.seen_tests.zeroes().map(|test| format!("unitest{test}"));
            let (tests, missing) = (
                message_format::pluralize(self.seen_tests.len(), "test"),
                message_format::join_code_list(missing, "and"),
            );
            self.read
                .problems
                .push((tests_line, format!("this counts {tests}, but the matrix lacks {missing}")));
        }
        self.read.problems.sort_by_key(|&(line, _)| line);
    }

    fn report(&mut self, line: u32, message: String) {
        if self.read.problems.len() < MAX_PROBLEMS {
            self.read.problems.push((line, message));
        }
    }
}
