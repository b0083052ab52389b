//! The result of a command, before and after it is written.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::faults::tree::Tree;
use crate::matrix::results::Results;
use crate::text::{Change, FilePath, Span, TextFile, message_format};

pub const NOTHING_TO_CHANGE: &str = "Nothing to change.";

/// What a command computed. Nothing is written yet.
#[derive(Default)]
pub struct Outcome {
    /// The change to the user's own files.
    pub change: Change,
    pub output: Option<Output>,
    pub report: Report,
}

/// A generated result.
pub struct Output {
    pub content: Content,
    /// The path that the user named, if any.
    pub path: Option<PathBuf>,
    /// The path to use otherwise. The writer numbers it if it is taken. On the command line, a file
    /// or a matrix goes to standard output instead.
    pub default_path: PathBuf,
}

pub enum Content {
    File(Vec<u8>),
    /// A fault matrix, which is written together with its column metadata.
    Matrix(Results),
    /// With `force`, files that Faultsmith did not write may be replaced.
    Directory {
        tree: Tree,
        force: bool,
    },
}

/// What a front end presents. The command fills in a part, and the writer adds the rest.
#[derive(Default)]
pub struct Report {
    pub status: Status,
    /// Whole sentences that say what was done.
    pub summary: String,
    pub warnings: Vec<String>,
    /// The errors of a command that could do only a part of its job.
    pub errors: Vec<String>,
    /// The bytes for standard output.
    pub text: Vec<u8>,
    /// The values that a plugin may need, such as the id of a new fault.
    pub data: serde_json::Map<String, serde_json::Value>,
    /// What an editor should show. The default is the generated file.
    pub focus: Option<Focus>,
    /// Where the generated result was written.
    pub output_path: Option<PathBuf>,
    /// The files that were written or deleted on disk.
    pub written_paths: Vec<FilePath>,
    /// The files that were created for an edit in the editor, which its undo does not remove.
    pub created_files: Vec<TextFile>,
}

pub enum Focus {
    File(PathBuf),
    /// A span of a file, which has its text after the change.
    Selection(TextFile, Span),
}

/// The discriminant is the exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Success = 0,
    /// The job was done, and found errors, a difference or an unproved guarantee.
    Failure = 1,
    /// The job could not be done.
    Error = 2,
}

impl Outcome {
    pub fn from_change(change: Change) -> Self {
        Self { change, ..Self::default() }
    }

    /// Creates an outcome whose summary lists the files of `change`, as `format_path` names them.
    pub fn from_edits(change: Change, format_path: impl Fn(&Path) -> String) -> Self {
        let names =
            message_format::join_list(change.files.keys().map(|path| format_path(path)), "and");
        let summary = if change.is_empty() {
            NOTHING_TO_CHANGE.to_owned()
        } else {
            format!("Changed {names}.")
        };
        Self::from_change(change).with_summary(summary)
    }

    pub fn from_output(output: Output) -> Self {
        Self { output: Some(output), ..Self::default() }
    }

    /// Creates an outcome that prints `text` and writes no file.
    pub fn from_text(text: String) -> Self {
        Self { report: Report { text: text.into(), ..Report::default() }, ..Self::default() }
    }

    pub fn with_summary(mut self, summary: impl Into<String>) -> Self {
        self.report.summary = summary.into();
        self
    }

    pub fn with_warnings(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.report.warnings.extend(warnings);
        self
    }

    /// Adds a warning for each of `notes`, which are sentences without a capital and a period.
    pub fn with_notes(self, notes: impl IntoIterator<Item = impl std::fmt::Display>) -> Self {
        self.with_warnings(notes.into_iter().map(|note| format!("Note: {note}.")))
    }

    pub fn with_success(mut self, is_success: bool) -> Self {
        self.report.status = if is_success { Status::Success } else { Status::Failure };
        self
    }
}

impl Report {
    pub fn append_summary(&mut self, sentence: &str) {
        if !self.summary.is_empty() {
            self.summary.push(' ');
        }
        self.summary += sentence;
    }
}
