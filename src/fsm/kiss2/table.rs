//! A table, as the rules and the editor features see it.

use std::ops::Range;

use super::structure::{Directive, Structure};
use super::syntax::{Keyword, ParsedLine, Row};
use super::{Kiss2, TableRow, write};
use crate::fsm::State;
use crate::fsm::state_graph::{BySource, Mention, StateGraph};
use crate::text::{Columns, Position, Span, TextFile, is_whitespace};

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub(super) document: &'a Kiss2,
    pub(super) structure: &'a Structure,
}

impl<'a> Table<'a> {
    pub fn input_width(&self) -> usize {
        self.structure.widths[0]
    }

    pub fn output_width(&self) -> usize {
        self.structure.widths[1]
    }

    /// Well-formed rows after `.e`.
    pub fn rows_past_end(&self) -> &'a [Span] {
        &self.structure.rows_past_end
    }

    pub fn state_named(&self, name: &str) -> Option<State> {
        self.structure.state_of_name[self.document.names.find(name)?.index()]
    }

    pub(in crate::fsm) fn broken_lines(&self) -> impl Iterator<Item = (u32, &'a ParsedLine)> {
        let lines = &self.document.lines;
        self.structure.errors.iter().map(|&line| (line, &*lines[line as usize].parsed))
    }

    /// Those that have an argument.
    pub(in crate::fsm) fn directives(&self) -> &'a [Directive] {
        &self.structure.directives
    }

    pub(in crate::fsm) fn reset(&self) -> Option<&'a Directive> {
        self.structure.directive(Keyword::Reset)
    }

    pub(in crate::fsm) fn syntax(&self, row: &TableRow) -> &'a Row {
        self.document.lines[row.line as usize].parsed.row().expect("only rows are in the table")
    }

    pub(in crate::fsm) fn field_span(&self, row: &TableRow, field: usize) -> Span {
        self.syntax(row).fields[field].on(row.line)
    }
}

impl StateGraph for Table<'_> {
    type Transition = TableRow;
    const TRANSITION: &'static str = "row";
    const INITIAL_STATE: &'static str = "reset state";

    fn file(&self) -> &TextFile {
        &self.document.file
    }

    fn state_count(&self) -> usize {
        self.structure.names.len()
    }

    fn name(&self, state: State) -> &str {
        self.document.names.name(self.structure.names[state.index()])
    }

    /// The state of `.r`, or else the first source that is not `*`.
    fn initial(&self) -> Option<State> {
        match self.reset() {
            Some(reset) => self.state_named(&reset.argument),
            None => self.structure.rows.iter().find_map(|row| row.source).or(self.states().next()),
        }
    }

    fn is_declared_nondeterministic(&self) -> bool {
        self.structure.is_nondeterministic
    }

    fn transitions(&self) -> &[TableRow] {
        &self.structure.rows
    }

    fn by_source(&self) -> &BySource {
        &self.structure.by_source
    }

    fn source(row: &TableRow) -> Option<State> {
        row.source
    }

    fn target(row: &TableRow) -> Option<State> {
        row.target
    }

    fn is_sound(row: &TableRow) -> bool {
        row.is_sound
    }

    fn symbols(&self, row: &TableRow) -> [String; 2] {
        let parsed = &self.document.lines[row.line as usize].parsed;
        [Row::INPUT, Row::OUTPUT].map(|field| parsed.slice(self.syntax(row).fields[field]).into())
    }

    fn span(&self, row: &TableRow) -> Span {
        self.syntax(row).columns().on(row.line)
    }

    fn target_span(&self, row: &TableRow) -> Span {
        self.field_span(row, Row::TARGET)
    }

    fn definition(&self, state: State) -> Option<Span> {
        self.leaving(Some(state)).next().map(|row| self.field_span(row, Row::SOURCE))
    }

    fn mentions(&self, lines: Range<u32>, is_wanted: impl Fn(State) -> bool) -> Vec<Mention> {
        let wanted = |state: Option<State>| state.filter(|&state| is_wanted(state));
        let mut mentions = Vec::new();
        for &Directive { keyword, ref argument, span } in self.directives() {
            let named = matches!(keyword, Keyword::Reset | Keyword::Code)
                .then(|| self.state_named(argument));
            mentions.extend(wanted(named.flatten()).map(|state| Mention { span, state }));
        }
        let above = |line| self.structure.rows.partition_point(|row| row.line < line);
        for row in &self.structure.rows[above(lines.start)..above(lines.end)] {
            for (state, field) in [(row.source, Row::SOURCE), (row.target, Row::TARGET)] {
                if let Some(state) = wanted(state) {
                    mentions.push(Mention { span: self.field_span(row, field), state });
                }
            }
        }
        mentions.sort_by_key(|mention| mention.span);
        mentions
    }

    /// It goes by the text, since the row is rarely whole.
    fn state_slot(&self, at: Position) -> Option<Span> {
        let line = self.file().text.line(at.line);
        let (before, after) = line.split_at(line.floor_char_boundary(at.column as usize));
        let earlier = before.trim_end_matches(write::can_be_in_name);
        let end = line.len() - after.trim_start_matches(write::can_be_in_name).len();
        let fields: Vec<_> =
            earlier.split(is_whitespace).filter(|field| !field.is_empty()).collect();
        let is_slot = match fields[..] {
            [reset] if reset.eq_ignore_ascii_case(Keyword::Reset.name()) => true,
            [input] | [input, _] => !input.starts_with('.'),
            _ => false,
        };
        (is_slot && !before.contains('#')).then(|| Columns::from(earlier.len()..end).on(at.line))
    }

    fn spelling(&self, name: &str) -> String {
        name.into()
    }

    fn objection_to(&self, name: &str) -> Option<&'static str> {
        if ParsedLine::is_wildcard(name) {
            return Some("stands for any state");
        }
        (!name.chars().all(write::can_be_in_name))
            .then_some("cannot name a state in KISS2, where a blank or `#` ends a name")
    }
}
