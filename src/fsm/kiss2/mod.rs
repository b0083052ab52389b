//! KISS2 state tables, whose rows stand for many transitions each.

mod alphabet;
mod behaviour;
mod diagram;
mod expand;
mod format;
mod structure;
pub(super) mod syntax;
mod table;
pub(super) mod write;

use std::sync::{Arc, OnceLock};

pub use alphabet::InputChoice;
pub(super) use behaviour::Behaviour;
pub use diagram::Unfinished;
use structure::Structure;
pub use structure::TableRow;
use syntax::{Item, Keyword, ParsedLine, Row};
pub use table::Table;

use super::cube::CubeStart;
use super::names::{NameId, Names};
use crate::text::grammar::map_in_parallel;
use crate::text::{LineChange, Text, TextFile};

/// A KISS2 file as a table of parsed lines.
#[derive(Clone, Debug)]
pub struct Kiss2 {
    file: TextFile,
    lines: Vec<Line>,
    names: Names,
    /// Left until it is needed, since edits often come in batches.
    structure: OnceLock<Arc<Structure>>,
}

/// A keystroke visits every line, so what it needs of a row is kept here, not behind the pointer.
#[derive(Clone, Debug)]
struct Line {
    parsed: Arc<ParsedLine>,
    /// A row's source and target.
    states: [Option<NameId>; 2],
    /// Nothing unless the line is a well-formed row with nothing else to say.
    outline: Option<Outline>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outline {
    /// Of the input and of the output.
    pub widths: [u8; 2],
    pub input_start: CubeStart,
}

impl Kiss2 {
    /// Whether the start of a BLIF file opens a state table.
    pub fn is_embedded_in(lines: impl Iterator<Item = impl AsRef<str>>) -> bool {
        const LINES_READ: usize = 50;
        lines.take(LINES_READ).any(|line| line.as_ref().trim() == Keyword::Start.name())
    }

    pub fn new(file: TextFile) -> Self {
        let mut document = Self {
            file: file.clone(),
            lines: Vec::new(),
            names: Names::default(),
            structure: OnceLock::new(),
        };
        let inserted = file.text.line_count();
        document.update(file.text, LineChange { start: 0, removed: 0, inserted });
        document
    }

    pub fn file(&self) -> &TextFile {
        &self.file
    }

    pub fn table(&self) -> Table<'_> {
        let structure = self.structure.get_or_init(|| Structure::of(self).into());
        Table { document: self, structure }
    }

    /// The directives that name the input and output bits.
    pub(super) fn bit_names(&self) -> Vec<String> {
        let lines = self.lines.iter().map(|line| &*line.parsed);
        let naming =
            lines.filter(|parsed| matches!(parsed.item, Item::Directive(Keyword::BitNames, _)));
        naming.map(|parsed| format::lay_out(parsed, [0; 4])).collect()
    }

    /// Follows one edit, which gave `text`, by parsing only the lines that it touched.
    pub fn update(&mut self, text: Text, change: LineChange) {
        self.file.text = text;
        self.structure.take();
        let texts = self.file.text.changed_lines(change);
        let parsed = map_in_parallel(&texts, |text| Arc::new(ParsedLine::parse(text)));
        let new_lines: Vec<_> =
            parsed.into_iter().map(|parsed| Line::new(parsed, &mut self.names)).collect();
        for old in change.splice(&mut self.lines, new_lines) {
            old.states.into_iter().flatten().for_each(|name| self.names.release(name));
        }
    }
}

impl Line {
    fn new(parsed: Arc<ParsedLine>, names: &mut Names) -> Self {
        let states = [Row::SOURCE, Row::TARGET].map(|field| {
            let name = parsed.slice(parsed.row()?.fields[field]);
            (!name.is_empty() && !ParsedLine::is_wildcard(name)).then(|| names.acquire(name))
        });
        let outline = Outline::of(&parsed).filter(|_| !parsed.declares_nondeterminism);
        Self { parsed, states, outline }
    }
}

impl Outline {
    fn of(parsed: &ParsedLine) -> Option<Self> {
        let row = parsed.row().filter(|_| parsed.error.is_none())?;
        let widths = [Row::INPUT, Row::OUTPUT].map(|field| row.width(field) as u8);
        Some(Self { widths, input_start: row.input.start() })
    }
}
