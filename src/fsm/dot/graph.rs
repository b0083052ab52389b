//! A DOT file's machine, as the rules and the editor features see it.

use std::ops::Range;

use super::structure::{Arrow, Structure};
use super::syntax::{PlainEdge, Statement, Step};
use super::{Dot, START, write};
use crate::fsm::cube::Cube;
use crate::fsm::machine::Alphabets;
use crate::fsm::names::{NameId, Names};
use crate::fsm::partition::coarsest_partition;
use crate::fsm::state_graph::{BySource, Mention, StateGraph};
use crate::fsm::{Machine, Output, State};
use crate::task::{Cancelled, Task};
use crate::text::{Position, Span, TextEdit, TextFile, is_whitespace};

#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub(super) document: &'a Dot,
    pub(super) structure: &'a Structure,
}

impl<'a> Graph<'a> {
    pub fn errors(self) -> &'a [(Span, Box<str>)] {
        &self.structure.errors
    }

    /// A sentence on which state is taken as initial and why, if nothing marks one.
    pub fn guess(self) -> Option<String> {
        let (name, reason) = (self.name(self.initial()?), self.structure.guess?);
        Some(format!("nothing marks the initial state, so it is taken to be `{name}`, {reason}"))
    }

    /// Adds an edge from the start marker as the graph's first statement.
    pub fn mark_as_initial(self, state: State) -> Option<TextEdit> {
        let (text, brace) = (&self.file().text, self.structure.header?.end);
        let model = text.line(self.definition(state)?.start.line);
        let indent = &model[..model.len() - model.trim_start().len()];
        let statements = write::start_marker(&write::id(self.name(state)));
        let lines = statements.map(|statement| format!("{}{indent}{statement}", text.line_end()));
        Some(TextEdit::insert(brace, lines.concat()))
    }

    /// Each arrow that disagrees with an earlier one for its input, and the first such.
    pub fn disagreeing_arrows(self) -> Vec<[Arrow; 2]> {
        let mut first_for_input = vec![None::<&Arrow>; self.document.vocabulary.inputs.bound()];
        let mut conflicts = Vec::new();
        for state in self.by_source().sources() {
            for (arrow, step) in self.steps(state) {
                match &mut first_for_input[step.input.index()] {
                    Some(first) if first.source == state => {
                        if (first.target, first.step) != (arrow.target, arrow.step) {
                            conflicts.push([*arrow, **first]);
                        }
                    }
                    stale => *stale = Some(arrow),
                }
            }
        }
        conflicts
    }

    /// A function that gives a state's first input by name that only other states have.
    pub fn missing_input(self) -> impl Fn(State) -> Option<String> {
        let inputs = self.alphabet(&self.document.vocabulary.inputs, |step| step.input);
        move |state| {
            let mut own: Vec<_> = self.steps(state).map(|(_, step)| step.input).collect();
            own.sort_unstable();
            let missing = inputs.iter().find(|input| own.binary_search(input).is_err())?;
            Some(self.document.vocabulary.inputs.name(*missing).into())
        }
    }

    /// A class number for each state. The states of a class specify the same for every sequence.
    pub fn equivalence_classes(self, task: &Task) -> Result<Vec<usize>, Cancelled> {
        let edges = self.transitions().iter().map(|a| (a.source.index(), a.target.index()));
        coarsest_partition(self.states().len(), edges, |state, class| {
            task.check()?;
            let outcome = |(arrow, step): (&Arrow, Step)| {
                (step.input, step.output, class[arrow.target.index()])
            };
            let mut outcomes: Vec<_> = self.steps(State::new(state)).map(outcome).collect();
            outcomes.sort_unstable();
            outcomes.dedup();
            Ok(outcomes)
        })
    }

    /// The graph must have no conflicts. Symbols are numbered in the order of their names.
    pub fn machine(self, initial: State) -> Machine {
        let vocabulary = &self.document.vocabulary;
        let inputs = self.alphabet(&vocabulary.inputs, |step| step.input);
        let outputs = self.alphabet(&vocabulary.outputs, |step| step.output);
        let mut output_of = vec![None; vocabulary.outputs.bound()];
        let mut alphabets = Alphabets::default();
        alphabets.inputs.extend(inputs.iter().map(|&input| vocabulary.inputs.name(input).into()));
        for (index, &output) in outputs.iter().enumerate() {
            output_of[output.index()] = Some(Output::new(index));
            alphabets
                .outputs
                .push((vocabulary.outputs.name(output).into(), Cube::of_number(index, 32)));
        }

        // States are explored one at a time, so one row is enough.
        let (mut row, mut row_state) = (vec![None; vocabulary.inputs.bound()], None);
        Machine::explore(
            initial,
            alphabets,
            |state| self.name(state).into(),
            |state, input| {
                if row_state.replace(state) != Some(state) {
                    row.fill(None);
                    for (arrow, step) in self.steps(state) {
                        row[step.input.index()] =
                            Some(arrow.target).zip(output_of[step.output.index()]);
                    }
                }
                row[inputs[input.index()].index()]
            },
        )
    }

    pub fn has_input(self, name: &str) -> bool {
        self.document.vocabulary.inputs.find(name).is_some()
    }

    /// The size of the table that [`Self::machine`] may need.
    pub fn cells(self) -> usize {
        self.states().len().saturating_mul(self.document.vocabulary.inputs.bound())
    }

    fn steps(self, state: State) -> impl Iterator<Item = (&'a Arrow, Step)> {
        let arrows = self.structure.by_source.select(&self.structure.arrows, Some(state));
        arrows.filter_map(|arrow| Some((arrow, arrow.step?)))
    }

    /// The symbols on one side of the steps, in the order of their names.
    fn alphabet(self, names: &Names, side: impl Fn(Step) -> NameId) -> Vec<NameId> {
        let mut used = vec![None; names.bound()];
        for symbol in self.transitions().iter().filter_map(|arrow| arrow.step).map(side) {
            used[symbol.index()] = Some(symbol);
        }
        let mut symbols: Vec<_> = used.into_iter().flatten().collect();
        symbols.sort_unstable_by_key(|&symbol| names.name(symbol));
        symbols
    }
}

impl StateGraph for Graph<'_> {
    type Transition = Arrow;
    const TRANSITION: &'static str = "outgoing edge";
    const INITIAL_STATE: &'static str = "initial state";

    fn file(&self) -> &TextFile {
        &self.document.file
    }

    fn state_count(&self) -> usize {
        self.structure.states.len()
    }

    fn name(&self, state: State) -> &str {
        self.document.vocabulary.nodes.name(self.structure.states[state.index()])
    }

    fn initial(&self) -> Option<State> {
        self.structure.initial
    }

    fn is_declared_nondeterministic(&self) -> bool {
        self.structure.is_nondeterministic
    }

    fn transitions(&self) -> &[Arrow] {
        &self.structure.arrows
    }

    fn by_source(&self) -> &BySource {
        &self.structure.by_source
    }

    fn source(arrow: &Arrow) -> Option<State> {
        Some(arrow.source)
    }

    fn target(arrow: &Arrow) -> Option<State> {
        Some(arrow.target)
    }

    fn is_sound(arrow: &Arrow) -> bool {
        arrow.step.is_some()
    }

    fn symbols(&self, arrow: &Arrow) -> [String; 2] {
        let vocabulary = &self.document.vocabulary;
        let names =
            |step: Step| [vocabulary.inputs.name(step.input), vocabulary.outputs.name(step.output)];
        arrow.step.map_or_default(names).map(String::from)
    }

    fn span(&self, arrow: &Arrow) -> Span {
        let (edge, chunk) = arrow.edge(self.document);
        chunk.placed(edge.span())
    }

    fn target_span(&self, arrow: &Arrow) -> Span {
        let (edge, chunk) = arrow.edge(self.document);
        chunk.placed(edge.to.span)
    }

    fn definition(&self, state: State) -> Option<Span> {
        self.structure.declaration(state).or_else(|| {
            let (edge, chunk) = self.leaving(Some(state)).next()?.edge(self.document);
            Some(chunk.placed(edge.from.span))
        })
    }

    fn mentions(&self, lines: Range<u32>, is_wanted: impl Fn(State) -> bool) -> Vec<Mention> {
        let wanted =
            |node: NameId| self.structure.state_of_node[node.index()].filter(|&it| is_wanted(it));
        let (chunks, mut mentions) = (&self.document.chunks, Vec::new());
        let above = chunks.partition_point(|it| it.first_line + it.line_count <= lines.start);
        for chunk in chunks[above..].iter().take_while(|chunk| chunk.first_line < lines.end) {
            let mut add = |node: NameId, span| {
                mentions
                    .extend(wanted(node).map(|state| Mention { span: chunk.placed(span), state }));
            };
            let is_needless = |edge: PlainEdge| edge.ends.iter().all(|&end| wanted(end).is_none());
            if chunk.plain_edge.is_some_and(is_needless) {
                continue;
            }
            for statement in &*chunk.statements {
                statement.node_names().for_each(|node| add(node.id, node.span));
                if let Statement::Node(node) = statement {
                    node.echo.into_iter().for_each(|echo| add(node.name.id, echo));
                }
            }
        }
        // The middle of a chain belongs to two edges.
        mentions.sort_by_key(|mention| mention.span);
        mentions.dedup();
        mentions
    }

    fn state_slot(&self, at: Position) -> Option<Span> {
        self.mention_at(at).map(|mention| mention.span).or_else(|| {
            let before = self.file().text.slice(Span::new(Position::new(at.line, 0), at));
            let code = before.trim_matches(is_whitespace);
            let is_comment = code.starts_with('#') || code.contains("//") || code.contains("/*");
            (code.is_empty() || code.ends_with("->") && !is_comment).then_some(Span::empty(at))
        })
    }

    fn spelling(&self, name: &str) -> String {
        write::id(name)
    }

    fn objection_to(&self, name: &str) -> Option<&'static str> {
        let is_taken = self.document.vocabulary.nodes.find(name).is_some();
        (name == START || is_taken).then_some("names a node that is no state")
    }
}
