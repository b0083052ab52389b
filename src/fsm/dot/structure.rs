//! What a DOT file says as a whole, and whether that is a Mealy machine. It takes one pass over the
//! statements.

use rustc_hash::FxHashMap;

use super::syntax::{Chunk, Edge, Label, Look, PlainEdge, Statement, Step};
use super::{Dot, START};
use crate::fsm::State;
use crate::fsm::names::NameId;
use crate::fsm::state_graph::BySource;
use crate::text::Span;

/// A default label can give each edge many.
const MAX_TRANSITIONS: usize = 5_000_000;

#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// In the order of their first mention.
    pub states: Vec<NameId>,
    /// The first of each node.
    declarations: FxHashMap<NameId, Span>,
    pub state_of_node: Vec<Option<State>>,
    pub arrows: Vec<Arrow>,
    pub by_source: BySource,
    pub initial: Option<State>,
    /// Why that state was taken, if nothing marks it.
    pub guess: Option<&'static str>,
    /// From `digraph` to `{`.
    pub header: Option<Span>,
    pub errors: Vec<(Span, Box<str>)>,
    pub is_nondeterministic: bool,
}

/// One transition. An edge has one for each step of its label.
#[derive(Clone, Copy, Debug)]
pub struct Arrow<End = State> {
    pub(super) source: End,
    pub(super) target: End,
    /// Nothing if the label is missing or broken.
    pub(super) step: Option<Step>,
    chunk: u32,
    statement: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotMealy {
    #[error("it is a `graph`, whose edges have no direction, and not a `digraph`")]
    Undirected,
    #[error("it holds several graphs")]
    SeveralGraphs,
    #[error("it has no edges between states")]
    NoEdges,
    #[error(
        "its edges have inputs but no outputs, as in a Moore machine; each needs the label `input / output`"
    )]
    NoOutputs,
    #[error("its edges are not labelled `input / output`")]
    Unlabelled,
    #[error(
        "its labels look like paths; an edge from `{START}` to the initial state would mark it as one"
    )]
    Paths,
}

struct Builder<'a> {
    document: &'a Dot,
    structure: Structure,
    start: Option<NameId>,
    nodes: Vec<Option<NodeFacts>>,
    /// In the order of their first mention.
    mentioned: Vec<NameId>,
    arrows: Vec<Arrow<NameId>>,
    /// The edges that are no steps, or come from [`START`].
    other_edges: Vec<(Arrow<NameId>, Option<Span>)>,
    defaults: Defaults<'a>,
    outer_defaults: Vec<Defaults<'a>>,
    end: Option<Span>,
    labels: LabelCounts,
}

#[derive(Clone, Copy, Default)]
struct NodeFacts {
    look: Look,
    has_step: bool,
}

#[derive(Clone, Copy, Default)]
struct Defaults<'a> {
    look: Look,
    label: Option<(&'a Label, &'a Chunk)>,
    is_invisible: bool,
}

/// How many edges between states have each kind of label.
#[derive(Default)]
struct LabelCounts {
    steps: usize,
    /// Steps that may as well be paths.
    paths: usize,
    other: usize,
    missing: usize,
}

impl Structure {
    pub fn of(document: &Dot) -> Result<Self, NotMealy> {
        let mut builder = Builder {
            document,
            structure: Self::default(),
            start: document.vocabulary.nodes.find(START),
            nodes: vec![None; document.vocabulary.nodes.bound()],
            mentioned: Vec::new(),
            arrows: Vec::with_capacity(document.chunks.len()),
            other_edges: Vec::new(),
            defaults: Defaults::default(),
            outer_defaults: Vec::new(),
            end: None,
            labels: LabelCounts::default(),
        };
        for (chunk_number, chunk) in (0..).zip(&document.chunks) {
            if chunk.plain_edge.is_some_and(|edge| builder.add_plain_edge(edge, chunk_number)) {
                continue;
            }
            for (number, statement) in (0..).zip(&*chunk.statements) {
                builder.add(statement, chunk, [chunk_number, number])?;
            }
        }
        builder.finish()
    }

    pub fn declaration(&self, state: State) -> Option<Span> {
        self.declarations.get(&self.states[state.index()]).copied()
    }
}

impl<End> Arrow<End> {
    pub(super) fn edge<'a>(&self, document: &'a Dot) -> (&'a Edge, &'a Chunk) {
        let chunk = &document.chunks[self.chunk as usize];
        match &chunk.statements[self.statement as usize] {
            Statement::Edge(edge) => (edge, chunk),
            _ => unreachable!("only edges give arrows"),
        }
    }
}

impl<'a> Builder<'a> {
    fn add(
        &mut self,
        statement: &'a Statement,
        chunk: &'a Chunk,
        place: [u32; 2],
    ) -> Result<(), NotMealy> {
        match statement {
            Statement::Edge(edge) => self.add_edge(edge, chunk, place),
            Statement::Node(node) => {
                let facts = self.mention(node.name.id);
                facts.look = node.look.or(facts.look);
                if node.is_declaration {
                    let first = self.structure.declarations.entry(node.name.id);
                    first.or_insert(chunk.placed(node.name.span));
                }
            }
            Statement::Header { is_directed: false, .. } => return Err(NotMealy::Undirected),
            Statement::Header { span, .. } => {
                match self.structure.header.replace(chunk.placed(*span)) {
                    Some(_) => return Err(NotMealy::SeveralGraphs),
                    None => return Ok(()),
                }
            }
            Statement::End(span) => {
                self.require_open_graph();
                self.end = Some(chunk.placed(*span));
                return Ok(());
            }
            Statement::OpenSubgraph => self.outer_defaults.push(self.defaults),
            Statement::CloseSubgraph => {
                self.defaults = self.outer_defaults.pop().unwrap_or_default();
            }
            Statement::NodeDefaults(look) => self.defaults.look = look.or(self.defaults.look),
            Statement::EdgeDefaults(style) => {
                let defaults = &mut self.defaults;
                defaults.label =
                    style.label.as_ref().map(|label| (label, chunk)).or(defaults.label);
                defaults.is_invisible = style.is_invisible.unwrap_or(defaults.is_invisible);
            }
            Statement::Nondeterministic => {
                self.structure.is_nondeterministic = true;
                return Ok(());
            }
            Statement::Error(span, message) => {
                self.error(chunk.placed(*span), message);
                return Ok(());
            }
        }
        self.require_open_graph();
        Ok(())
    }

    fn require_open_graph(&mut self) {
        if let Some(end) = self.end.take() {
            self.error(end, "expected nothing after this `}`, which ends the graph");
        }
    }

    fn error(&mut self, span: Span, message: &str) {
        self.structure.errors.push((span, message.into()));
    }

    #[inline]
    fn mention(&mut self, node: NameId) -> &mut NodeFacts {
        self.nodes[node.index()].get_or_insert_with(|| {
            self.mentioned.push(node);
            NodeFacts { look: self.defaults.look, ..NodeFacts::default() }
        })
    }

    /// Returns whether nothing around the edge keeps it from being one transition.
    fn add_plain_edge(&mut self, edge: PlainEdge, chunk: u32) -> bool {
        let PlainEdge { ends: [source, target], step, may_be_path } = edge;
        let is_plain =
            Some(source) != self.start && !self.defaults.is_invisible && self.end.is_none();
        if is_plain {
            let arrow = Arrow { source, target, step: None, chunk, statement: 0 };
            self.add_steps(arrow, [Some(step)], may_be_path);
        }
        is_plain
    }

    #[inline]
    fn add_steps(
        &mut self,
        arrow: Arrow<NameId>,
        steps: impl IntoIterator<Item = Option<Step>>,
        may_be_path: bool,
    ) {
        for end in [arrow.source, arrow.target] {
            self.mention(end).has_step = true;
        }
        self.labels.steps += 1;
        self.labels.paths += usize::from(may_be_path);
        self.arrows.extend(steps.into_iter().map(|step| Arrow { step, ..arrow }));
    }

    fn add_edge(&mut self, edge: &'a Edge, chunk: &'a Chunk, place: [u32; 2]) {
        let (source, target) = (edge.from.id, edge.to.id);
        let arrow = Arrow { source, target, step: None, chunk: place[0], statement: place[1] };
        let label = edge.style.label.as_ref().map(|label| (label, chunk)).or(self.defaults.label);
        let is_start = Some(source) == self.start;
        // An invisible edge only steers the layout.
        let is_shown = is_start || !edge.style.is_invisible.unwrap_or(self.defaults.is_invisible);
        let step_label =
            label.filter(|(label, _)| is_shown && !is_start && !label.steps.is_empty());
        for end in [source, target] {
            self.mention(end);
        }
        if self.arrows.len() > MAX_TRANSITIONS {
            if self.structure.errors.is_empty() {
                let message = format!("expected at most {MAX_TRANSITIONS} transitions");
                self.error(chunk.placed(edge.span()), &message);
            }
        } else if let Some((label, _)) = step_label {
            let steps = label.steps.iter().map(|&step| (!edge.is_broken).then_some(step));
            self.add_steps(arrow, steps, label.may_be_path);
        } else if is_shown {
            self.other_edges.push((arrow, label.map(|(label, chunk)| chunk.placed(label.span))));
        }
    }

    fn finish(mut self) -> Result<Structure, NotMealy> {
        match self.structure.header {
            None => {
                self.error(self.document.file.text.content_span(0), "expected `digraph {` first");
            }
            // Another error may well have swallowed the brace.
            Some(header) if self.end.is_none() && self.structure.errors.is_empty() => {
                self.error(header, "expected `}` to close this");
            }
            Some(_) => {}
        }
        self.number_states();
        self.sort_out_other_edges();
        self.labels.require_mealy(self.structure.initial.is_some())?;

        let state_of = &self.structure.state_of_node;
        let between_states = |Arrow { source, target, step, chunk, statement }: Arrow<NameId>| {
            let (source, target) = (state_of[source.index()]?, state_of[target.index()]?);
            Some(Arrow { source, target, step, chunk, statement })
        };
        let arrows: Vec<_> =
            std::mem::take(&mut self.arrows).into_iter().filter_map(between_states).collect();
        self.structure.by_source =
            BySource::new(&arrows, |arrow| Some(arrow.source), self.structure.states.len());
        self.structure.arrows = arrows;
        if self.structure.initial.is_none() {
            (self.structure.initial, self.structure.guess) = self.unmarked_initial();
        }
        self.structure.errors.dedup();
        Ok(self.structure)
    }

    /// A node that only marks the start or an end, or holds a caption, is no state.
    fn number_states(&mut self) {
        let Structure { states, state_of_node, .. } = &mut self.structure;
        state_of_node.resize(self.nodes.len(), None);
        for &node in &self.mentioned {
            let facts = self.nodes[node.index()].unwrap_or_default();
            if facts.has_step || facts.look.is_marker != Some(true) && Some(node) != self.start {
                state_of_node[node.index()] = Some(State::new(states.len()));
                states.push(node);
            }
        }
    }

    /// Each points to the initial state, or is a transition with a wrong label.
    fn sort_out_other_edges(&mut self) {
        for (arrow, label) in std::mem::take(&mut self.other_edges) {
            let state = |node: NameId| self.structure.state_of_node[node.index()];
            let Some(target) = state(arrow.target) else { continue };
            let (edge, chunk) = arrow.edge(self.document);
            if state(arrow.source).is_none() || Some(arrow.source) == self.start {
                if *self.structure.initial.get_or_insert(target) != target {
                    let message = "expected one initial state, but this is a second";
                    self.error(chunk.placed(edge.to.span), message);
                }
                continue;
            }
            self.arrows.push(arrow);
            match label {
                _ if edge.is_broken => {}
                Some(label) => {
                    self.labels.other += 1;
                    self.error(label, "expected a label of the form `input / output`");
                }
                None => {
                    self.labels.missing += 1;
                    let message = "expected `[label=\"input / output\"]` after this edge";
                    self.error(chunk.placed(edge.span()), message);
                }
            }
        }
    }

    fn unmarked_initial(&self) -> (Option<State>, Option<&'static str>) {
        let states = (0..).map(State::new).zip(&self.structure.states);
        let is_red = |node: NameId| {
            self.nodes[node.index()].is_some_and(|facts| facts.look.is_red == Some(true))
        };
        let mut red = states.clone().filter(|(_, node)| is_red(**node)).map(|(state, _)| state);
        if let Some(first) = red.next() {
            return (Some(first), red.next().map(|_| "the first of several red nodes"));
        }
        let declared =
            states.filter_map(|(state, _)| Some((self.structure.declaration(state)?, state)));
        if let Some((_, first)) = declared.min() {
            return (Some(first), Some("the first declared node"));
        }
        let first = self.structure.arrows.first().map(|arrow| arrow.source);
        (first, Some("the source of the first edge"))
    }
}

impl LabelCounts {
    /// A few wrong labels are mistakes in a machine, and many mean another kind of graph. One whose
    /// start is marked gets more benefit of the doubt.
    fn require_mealy(&self, is_start_marked: bool) -> Result<(), NotMealy> {
        let wrong = self.other + self.missing;
        let is_mealy = if is_start_marked {
            self.steps >= wrong.max(1)
        } else {
            self.steps - self.paths > 2 * wrong && self.steps > 2 * self.paths
        };
        match () {
            () if is_mealy => Ok(()),
            () if self.steps + wrong == 0 => Err(NotMealy::NoEdges),
            () if self.paths > wrong => Err(NotMealy::Paths),
            () if self.other > self.missing + self.steps => Err(NotMealy::NoOutputs),
            () => Err(NotMealy::Unlabelled),
        }
    }
}
