//! What a KISS2 file says as a whole. It is built in one pass after each edit.

use smol_str::SmolStr;

use super::syntax::{Item, Keyword};
use super::{Kiss2, Line, Outline};
use crate::fsm::State;
use crate::fsm::cube::Cube;
use crate::fsm::names::NameId;
use crate::fsm::state_graph::BySource;
use crate::text::Span;

#[derive(Debug, Default)]
pub struct Structure {
    /// The broken lines.
    pub errors: Vec<u32>,
    /// The directives that have an argument.
    pub directives: Vec<Directive>,
    pub rows: Vec<TableRow>,
    /// Well-formed rows after `.e`.
    pub rows_past_end: Vec<Span>,
    /// Of the input and of the output.
    pub widths: [usize; 2],
    /// Whether a comment says that conflicting rows are meant.
    pub is_nondeterministic: bool,
    /// In the order of their first mention.
    pub names: Vec<NameId>,
    pub state_of_name: Vec<Option<State>>,
    pub by_source: BySource,
}

#[derive(Debug)]
pub struct Directive {
    pub keyword: Keyword,
    pub argument: SmolStr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TableRow {
    pub line: u32,
    /// Nothing for `*`: every state.
    pub source: Option<State>,
    /// Nothing for `*`: unspecified.
    pub target: Option<State>,
    /// Whether it is whole, with cubes of the right widths.
    pub is_sound: bool,
    /// Whether it is well formed.
    pub is_whole: bool,
    pub(in crate::fsm) outline: Outline,
}

impl Structure {
    pub fn of(document: &Kiss2) -> Self {
        let mut table = Self {
            rows: Vec::with_capacity(document.lines.len()),
            state_of_name: vec![None; document.names.bound()],
            ..Self::default()
        };
        table.read_lines(&document.lines);
        table.settle_widths();
        table.by_source = BySource::new(&table.rows, |row| row.source, table.names.len());
        table
    }

    pub fn directive(&self, keyword: Keyword) -> Option<&Directive> {
        self.directives.iter().find(|directive| directive.keyword == keyword)
    }

    /// In BLIF, only the lines between `.start_kiss` and `.end_kiss` count.
    fn read_lines(&mut self, lines: &[Line]) {
        let (mut has_ended, mut is_embedded) = (false, false);
        for (number, line) in (0..).zip(lines) {
            if line.outline.is_some() && !has_ended {
                self.add_row(number, line, line.outline);
                continue;
            }
            let parsed = &*line.parsed;
            self.is_nondeterministic |= parsed.declares_nondeterminism;
            match &parsed.item {
                Item::Row(row) if has_ended && !is_embedded && parsed.error.is_none() => {
                    self.rows_past_end.push(row.columns().on(number));
                }
                // In BLIF, a state's code comes after the table.
                _ if has_ended && !matches!(parsed.item, Item::Directive(Keyword::Code, _)) => {
                    continue;
                }
                Item::Row(_) => self.add_row(number, line, Outline::of(parsed)),
                Item::Directive(Keyword::End, _) => has_ended = true,
                Item::Directive(Keyword::Start, _) => {
                    is_embedded = true;
                    self.forget_lines();
                }
                &Item::Directive(keyword, Some(argument)) => {
                    let (argument, span) = (parsed.slice(argument).into(), argument.on(number));
                    self.directives.push(Directive { keyword, argument, span });
                }
                Item::Directive(..) | Item::Nothing => {}
            }
            if parsed.error.is_some() {
                self.errors.push(number);
            }
        }
    }

    fn forget_lines(&mut self) {
        self.errors.clear();
        self.directives.clear();
        self.rows.clear();
        self.names.drain(..).for_each(|name| self.state_of_name[name.index()] = None);
    }

    #[expect(clippy::inline_always, reason = "a call for each row is a fifth of a keystroke")]
    #[inline(always)]
    fn add_row(&mut self, number: u32, line: &Line, outline: Option<Outline>) {
        let [source, target] = line.states;
        let (source, target) =
            (source.map(|name| self.state(name)), target.map(|name| self.state(name)));
        let (is_whole, outline) = (outline.is_some(), outline.unwrap_or_default());
        self.rows.push(TableRow {
            line: number,
            source,
            target,
            is_sound: is_whole,
            is_whole,
            outline,
        });
    }

    #[inline]
    fn state(&mut self, name: NameId) -> State {
        *self.state_of_name[name.index()].get_or_insert_with(|| {
            self.names.push(name);
            State::new(self.names.len() - 1)
        })
    }

    fn settle_widths(&mut self) {
        let mut whole = self.rows.iter().filter(|row| row.is_whole).map(|row| row.outline.widths);
        let agreed = whole.next().filter(|&first| whole.all(|other| other == first));
        let disputed =
            || [self.settle_width(0, Keyword::Inputs), self.settle_width(1, Keyword::Outputs)];
        let widths = agreed.map_or_else(disputed, |widths| widths.map(usize::from));
        self.widths = widths;
        if agreed.is_none() {
            self.rows
                .iter_mut()
                .for_each(|row| row.is_sound &= row.outline.widths.map(usize::from) == widths);
        }
    }

    /// The declared width if any row has it. Otherwise the rows are the truth.
    fn settle_width(&self, side: usize, keyword: Keyword) -> usize {
        let widths = self
            .rows
            .iter()
            .filter(|row| row.is_whole)
            .map(|row| usize::from(row.outline.widths[side]));
        let declared =
            self.directive(keyword).and_then(|directive| directive.argument.parse().ok());
        if let Some(declared) = declared.filter(|&declared| widths.clone().any(|w| w == declared)) {
            return declared;
        }
        let mut tally = [0; Cube::MAX_WIDTH + 1];
        widths.for_each(|width| tally[width] += 1);
        let commonest =
            (0..tally.len()).filter(|&width| tally[width] > 0).max_by_key(|&w| tally[w]);
        commonest.or(declared).unwrap_or_default()
    }
}
