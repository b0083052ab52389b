//! A machine's file in any format, and the one way from there to a [`Machine`].

use rustc_hash::FxHashSet;

use super::dot::{Dot, Graph, NotMealy};
use super::kiss2::{Kiss2, Unfinished};
use super::rules::{self, Conflicts};
use super::{Drawing, Machine, MachineFormat, State, StateGraph};
use crate::diagnostic::{Diagnostic, DiagnosticSink, Severity};
use crate::task::{Cancelled, Task};
use crate::text::{LineChange, Text, TextFile, message_format};

/// A machine has a cell for each state and input, however few edges a DOT file has.
const MAX_CELLS: usize = 100_000_000;

#[derive(Clone, Debug)]
pub enum MachineFile {
    Kiss2(Kiss2),
    /// It may hold another kind of graph: see [`Self::is_mealy`].
    Dot(Box<Dot>),
}

/// A deterministic machine with at least one transition.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// Of its file.
    pub name: String,
    pub machine: Machine,
    /// What the user should know about how the file was read.
    pub remarks: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{file} has {errors}; the first is on line {line}: {first}")]
    Invalid { file: String, errors: String, line: u32, first: String },
    #[error("{0} is not a Mealy machine: {1}")]
    NotMealy(String, NotMealy),
    #[error("{0} has no transitions from its reset state")]
    Empty(String),
    #[error("{0} is nondeterministic, so a test has no one expected output")]
    Nondeterministic(String),
    #[error("{0} is too large: its states times its inputs are over {max} million", max = MAX_CELLS / 1_000_000)]
    TooLarge(String),
    #[error(transparent)]
    Unfinished(#[from] Unfinished),
}

impl LoadError {
    /// `cells` are the states times the inputs.
    pub(super) fn unless_small(file: &TextFile, cells: usize) -> Result<(), Self> {
        if cells > MAX_CELLS { Err(Self::TooLarge(file.name().into())) } else { Ok(()) }
    }
}

impl MachineFile {
    /// The extension decides, and KISS2 goes by several.
    pub fn new(file: TextFile) -> Self {
        let format = MachineFormat::of_path(&file.path).unwrap_or(MachineFormat::Kiss2);
        Self::with_format(file, format)
    }

    /// Parses `file` as `format`, regardless of its name.
    pub fn with_format(file: TextFile, format: MachineFormat) -> Self {
        match format {
            MachineFormat::Dot => Self::Dot(Dot::new(file).into()),
            MachineFormat::Kiss2 => Self::Kiss2(Kiss2::new(file)),
        }
    }

    pub fn file(&self) -> &TextFile {
        match self {
            Self::Kiss2(document) => document.file(),
            Self::Dot(document) => document.file(),
        }
    }

    pub fn format(&self) -> MachineFormat {
        match self {
            Self::Kiss2(_) => MachineFormat::Kiss2,
            Self::Dot(_) => MachineFormat::Dot,
        }
    }

    /// Any other graph gets no findings and no editor features.
    pub fn is_mealy(&self) -> bool {
        !matches!(self, Self::Dot(document) if document.graph().is_err())
    }

    /// Follows one edit, which gave `text`.
    pub fn update(&mut self, text: Text, change: LineChange) {
        match self {
            Self::Kiss2(document) => document.update(text, change),
            Self::Dot(document) => document.update(text, change),
        }
    }

    /// Runs the rules that are quick enough for every keystroke.
    pub fn check(&self, sink: &mut DiagnosticSink) {
        match self {
            Self::Kiss2(document) => rules::check_table(&document.table(), sink),
            Self::Dot(document) => {
                document.graph().into_iter().for_each(|graph| rules::check_graph(graph, sink));
            }
        }
    }

    /// Runs the rules that need each state's behaviour on every input.
    pub fn check_behaviour(&self, sink: &mut DiagnosticSink, task: &Task) -> Result<(), Cancelled> {
        match self {
            Self::Kiss2(document) => rules::check_table_behaviour(&document.table(), sink, task),
            Self::Dot(document) => document
                .graph()
                .map_or(Ok(()), |graph| rules::check_graph_behaviour(graph, sink, task)),
        }
    }

    /// The reachable part of the machine.
    ///
    /// A wide KISS2 table gets only some of its input vectors. Those in `also` will be among them;
    /// what is no vector of the table's width is ignored.
    pub fn load(&self, also: &[&str], task: &Task) -> Result<Loaded, LoadError> {
        let name = self.name();
        let (machine, remark) = match self {
            Self::Kiss2(document) => {
                let table = document.table();
                let (machine, inputs) = table.expand(self.require_usable(&table)?, also, task)?;
                let remark = inputs.remark(machine.inputs().len());
                (machine, remark)
            }
            Self::Dot(document) => {
                let graph = self.require_mealy(document)?;
                let initial = self.require_usable(&graph)?;
                LoadError::unless_small(self.file(), graph.cells())?;
                (graph.machine(initial), graph.guess())
            }
        };
        if machine.transitions().next().is_none() {
            return Err(LoadError::Empty(name));
        }
        Ok(Loaded { name, machine, remarks: Vec::from_iter(remark) })
    }

    /// Each output, as it is written.
    pub fn output_symbols(&self) -> FxHashSet<String> {
        fn of<G: StateGraph>(graph: &G) -> FxHashSet<String> {
            let sound = graph.transitions().iter().filter(|transition| G::is_sound(transition));
            sound.map(|transition| graph.symbols(transition)).map(|[_, output]| output).collect()
        }
        match self {
            Self::Kiss2(document) => of(&document.table()),
            Self::Dot(document) => document.graph().map_or_default(|graph| of(&graph)),
        }
    }

    /// Whether there are some signals, and each is an input here.
    pub fn takes(&self, signals: &FxHashSet<String>) -> bool {
        !signals.is_empty()
            && match self {
                Self::Kiss2(document) => {
                    let width = document.table().input_width();
                    signals.iter().all(|signal| {
                        signal.len() == width && signal.bytes().all(|bit| b"01".contains(&bit))
                    })
                }
                Self::Dot(document) => document
                    .graph()
                    .is_ok_and(|graph| signals.iter().all(|signal| graph.has_input(signal))),
            }
    }

    /// Every state and transition as it is written. Conflicts are no obstacle: a picture helps to
    /// find them.
    pub fn drawing(&self) -> Result<Drawing, LoadError> {
        self.require_no_errors(|error| !rules::is_conflict(error))?;
        let drawing = match self {
            Self::Kiss2(document) => Drawing::of_graph(&document.table(), Some),
            Self::Dot(document) => Drawing::of_graph(&self.require_mealy(document)?, Some),
        };
        drawing.ok_or_else(|| LoadError::Empty(self.name()))
    }

    pub(super) fn require_mealy<'a>(&self, document: &'a Dot) -> Result<Graph<'a>, LoadError> {
        document.graph().map_err(|reason| LoadError::NotMealy(self.name(), reason))
    }

    /// Returns the initial state of this file's graph, if that is deterministic and has no errors.
    pub(super) fn require_usable(&self, graph: &impl Conflicts) -> Result<State, LoadError> {
        self.require_no_errors(|_| true)?;
        if graph.is_declared_nondeterministic() && graph.has_conflict() {
            return Err(LoadError::Nondeterministic(self.name()));
        }
        let can_leave =
            |&state: &State| graph.has_transitions(state) || graph.leaving(None).len() > 0;
        graph.initial().filter(can_leave).ok_or_else(|| LoadError::Empty(self.name()))
    }

    pub(super) fn name(&self) -> String {
        self.file().name().into()
    }

    fn require_no_errors(&self, counts: impl Fn(&Diagnostic) -> bool) -> Result<(), LoadError> {
        let mut sink = DiagnosticSink::default();
        self.check(&mut sink);
        let mut errors = sink.finish();
        errors.retain(|finding| finding.severity == Severity::Error && counts(finding));
        let Some(first) = errors.iter().min_by_key(|error| error.location.span) else {
            return Ok(());
        };
        let hint = if rules::is_conflict(first) { ", so it is nondeterministic" } else { "" };
        Err(LoadError::Invalid {
            file: self.name(),
            errors: message_format::pluralize(errors.len(), "error"),
            line: first.location.span.start.line + 1,
            first: format!("{}{hint}", first.message),
        })
    }
}
