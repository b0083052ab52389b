//! The results of the editor features.

use super::{MatrixUse, Rewrite};
use crate::acts::covering::Strength;
use crate::diagnostic::Diagnostic;
use crate::faults::FaultId;
use crate::fsm::derive::Method;
use crate::text::{Change, FilePath, Location, Position, Span};

#[derive(Debug)]
pub struct Action {
    pub title: String,
    pub effect: Effect,
    /// The diagnostic that the action fixes, if it is a quick fix.
    pub diagnostic: Option<Diagnostic>,
    pub is_preferred: bool,
}

#[derive(Debug)]
pub enum Effect {
    Change(Change),
    Command(Command),
}

/// A command that is run once the user chooses it. It applies to the file that offered it.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Seeds the lines of this selection.
    SeedFault(Span),
    ToggleFault(FaultId),
    RemoveFault(FaultId),
    ApplyFault(FaultId),
    DiffFault(FaultId),
    ListChanges,
    /// Joins with the version at this root.
    JoinFaults(FilePath),
    /// Derives a suite with this method, through this tail machine if there is one.
    DeriveTests(Method, Option<FilePath>),
    /// Runs one fault, or all with `None`.
    RunMatrix(Option<FaultId>),
    UseMatrix(MatrixUse),
    FilterMatrix,
    MergeMatrix,
    /// Generates a suite of this strength, or with `None` a base-choice suite.
    GenerateTests(Option<Strength>),
    DrawMachine,
    MinimizeMachine,
    Rewrite(Rewrite),
}

#[derive(Debug)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    pub command: Option<Command>,
}

#[derive(Debug)]
pub struct Hint {
    pub position: Position,
    pub text: String,
}

#[derive(Debug)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub detail: String,
    pub kind: SymbolKind,
    /// The span that `text` replaces.
    pub span: Span,
    pub text: String,
}

#[derive(Debug)]
pub struct Reference {
    pub location: Location,
    pub is_definition: bool,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub kind: SymbolKind,
    pub span: Span,
    pub name_span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Fault,
    /// A list's line for a fault.
    Mention,
    Keyword,
    Parameter,
    Value,
    /// A constraint or a relation.
    Rule,
    State,
}

#[derive(Debug)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A comment, or code that a build skips.
    Comment,
    Keyword,
    Type,
    Label,
    Parameter,
    Value,
}

impl Action {
    pub(super) fn new(title: impl Into<String>, effect: Effect) -> Self {
        Self { title: title.into(), effect, diagnostic: None, is_preferred: false }
    }

    pub(super) fn command(title: impl Into<String>, command: Command) -> Self {
        Self::new(title, Effect::Command(command))
    }

    pub(super) fn change(title: impl Into<String>, change: Change) -> Self {
        Self::new(title, Effect::Change(change))
    }
}

impl Hover {
    /// Returns the Markdown without the fences of its code blocks.
    pub fn plain_text(&self) -> String {
        itertools::join(self.markdown.lines().filter(|line| !line.starts_with("```")), "\n")
    }
}
