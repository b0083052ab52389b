use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::settings::Settings;
use crate::acts::covering::CoveringError;
use crate::acts::xml::XmlModel;
use crate::acts::{self, Dialect, Model};
use crate::diagnostic::Diagnostic;
use crate::faults::{Part, Role};
use crate::fsm::kiss2::Kiss2;
use crate::fsm::{MachineFile, MachineFormat};
use crate::matrix::MatrixFile;
use crate::matrix::saved::Saved;
use crate::matrix::shard::Shard;
use crate::matrix::universe::Universe;
use crate::text::{Span, TextEdit, TextFile, disk, has_extension};

/// A `Document` is a file with its parsed content.
#[derive(Clone)]
pub struct Document {
    file: TextFile,
    content: Content,
    language: Option<Language>,
    /// The revision is unique to one state of one document.
    revision: u64,
    /// These are the results of the last background analysis. They move with the text until they
    /// are replaced.
    background_diagnostics: Vec<Diagnostic>,
    is_analysed: bool,
}

#[derive(Clone)]
pub enum Content {
    Model(Model),
    XmlModel(XmlModel),
    Machine(MachineFile),
    Faults(Part),
    Matrix(Arc<MatrixFile>),
    SavedColumns(Arc<Result<Saved, String>>),
    Universe(Arc<Universe>),
    Shard,
    Settings(Result<Settings, Diagnostic>),
    Unrelated,
}

/// A `Language` is a file type that an editor has assigned to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Acts,
    Kiss2,
    Dot,
    Universe,
    FaultMatrix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FileKind {
    Model,
    XmlModel,
    Machine(MachineFormat),
    Faults(Role),
    Matrix,
    SavedColumns,
    Universe,
    Shard,
    Settings,
}

impl Document {
    pub fn new(file: TextFile) -> Self {
        Self::with_language(file, None)
    }

    /// Parses `file` as `language`, unless its name identifies it. If `language` is `None`, the
    /// content identifies such a file.
    pub fn with_language(file: TextFile, language: Option<Language>) -> Self {
        let language = language.filter(|_| !FileKind::is_identified_by_name(&file.path));
        let content = Content::parse(&file, FileKind::from_file(&file, language));
        Self {
            file,
            content,
            language,
            revision: allocate_revision(),
            background_diagnostics: Vec::new(),
            is_analysed: false,
        }
    }

    pub fn file(&self) -> &TextFile {
        &self.file
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Returns the language that identifies this document, or `None` if its name or content does.
    pub fn language(&self) -> Option<Language> {
        self.language
    }

    /// Returns whether parsing `file` as `language` would give this document.
    pub fn has_source(&self, file: &TextFile, language: Option<Language>) -> bool {
        self.file == *file
            && (self.language == language || FileKind::is_identified_by_name(&file.path))
    }

    pub fn into_content(self) -> Content {
        self.content
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_unrelated(&self) -> bool {
        match &self.content {
            Content::Machine(machine) => !machine.is_mealy(),
            Content::Unrelated => true,
            Content::Model(_)
            | Content::XmlModel(_)
            | Content::Faults(_)
            | Content::Matrix(_)
            | Content::SavedColumns(_)
            | Content::Universe(_)
            | Content::Shard
            | Content::Settings(_) => false,
        }
    }

    /// Returns whether background analysis has run on the current revision.
    pub(super) fn is_analysed(&self) -> bool {
        self.is_analysed
    }

    pub(super) fn finish_analysis(&mut self, diagnostics: Vec<Diagnostic>) {
        self.background_diagnostics = diagnostics;
        self.is_analysed = true;
    }

    pub(super) fn background_diagnostics(&self) -> &[Diagnostic] {
        &self.background_diagnostics
    }

    /// Returns the document's model, if it is a text model or an XML model without errors.
    pub fn model(&self) -> Result<&Model, CoveringError> {
        match &self.content {
            Content::Model(model) => Ok(model),
            Content::XmlModel(xml) => xml.valid_model().map_err(|error| CoveringError::Invalid {
                line: error.span.start.line + 1,
                reason: error.reason,
            }),
            Content::Machine(_)
            | Content::Faults(_)
            | Content::Matrix(_)
            | Content::SavedColumns(_)
            | Content::Universe(_)
            | Content::Shard
            | Content::Settings(_)
            | Content::Unrelated => Err(CoveringError::NotAModel),
        }
    }

    pub fn part(&self) -> Option<&Part> {
        let Content::Faults(part) = &self.content else { return None };
        Some(part)
    }

    pub(super) fn set_dialect(&mut self, setting: Option<Dialect>) {
        if let Content::Model(model) = &mut self.content {
            model.set_dialect(setting);
        }
        self.invalidate();
    }

    pub(super) fn edit(&mut self, edit: &TextEdit) {
        let change = self.file.text.apply(edit);
        let file = self.file.clone();
        // Typing can turn a text file into a model, and back.
        match (&mut self.content, FileKind::from_file(&file, self.language)) {
            (Content::Model(model), Some(FileKind::Model)) => model.update(file.text, change),
            (Content::Machine(machine), Some(FileKind::Machine(_))) => {
                machine.update(file.text, change);
            }
            (Content::Faults(part), Some(FileKind::Faults(_))) => part.update(file, change),
            (Content::XmlModel(xml), Some(FileKind::XmlModel)) => xml.update(file, edit),
            (Content::Matrix(matrix), Some(FileKind::Matrix)) => {
                Arc::make_mut(matrix).update(file, change);
            }
            (Content::Universe(universe), Some(FileKind::Universe)) => {
                Arc::make_mut(universe).update(file.text, change);
            }
            (
                Content::Model(_)
                | Content::XmlModel(_)
                | Content::Machine(_)
                | Content::Faults(_)
                | Content::Matrix(_)
                | Content::SavedColumns(_)
                | Content::Universe(_)
                | Content::Shard
                | Content::Settings(_)
                | Content::Unrelated,
                kind,
            ) => {
                self.content = Content::parse(&file, kind);
                self.background_diagnostics.clear();
            }
        }
        self.shift_background_diagnostics(edit);
        self.invalidate();
    }

    pub(super) fn invalidate(&mut self) {
        self.revision = allocate_revision();
        self.is_analysed = false;
    }

    fn shift_background_diagnostics(&mut self, edit: &TextEdit) {
        if self.background_diagnostics.is_empty() {
            return;
        }
        let map_position = edit.position_mapper();
        let shift_span =
            |span: &mut Span| *span = Span::new(map_position(span.start), map_position(span.end));
        let Span { start, end } = edit.span;
        let moves_lines = start.line != end.line || edit.replacement.contains(['\n', '\r']);
        self.background_diagnostics.retain_mut(|Diagnostic { location, related, .. }| {
            // A related location may then have a wrong column until the next analysis, but stays on
            // its line.
            if !moves_lines && !location.span.shares_a_line_with(edit.span) {
                return true;
            }
            // A diagnostic is removed with the text that it marks.
            let is_replaced =
                start < end && start <= location.span.start && location.span.end <= end;
            shift_span(&mut location.span);
            for related in related {
                shift_span(&mut related.location.span);
            }
            !is_replaced
        });
    }
}

impl Content {
    fn parse(file: &TextFile, kind: Option<FileKind>) -> Self {
        match kind {
            Some(FileKind::Model) => Self::Model(Model::new(file.clone(), None)),
            Some(FileKind::XmlModel) => Self::XmlModel(XmlModel::new(file.clone())),
            Some(FileKind::Machine(format)) => {
                Self::Machine(MachineFile::with_format(file.clone(), format))
            }
            Some(FileKind::Faults(role)) => Self::Faults(Part::new(file.clone(), role)),
            Some(FileKind::Matrix) => Self::Matrix(MatrixFile::new(file.clone()).into()),
            Some(FileKind::SavedColumns) => {
                Self::SavedColumns(Saved::parse(&file.text.to_string()).into())
            }
            Some(FileKind::Universe) => Self::Universe(Universe::new(file.clone()).into()),
            Some(FileKind::Shard) => Self::Shard,
            Some(FileKind::Settings) => Self::Settings(Settings::parse(file)),
            None => Self::Unrelated,
        }
    }
}

impl Language {
    /// Returns the language whose LSP `languageId` is `id`.
    pub fn from_id(id: &str) -> Option<Self> {
        match id {
            "acts" => Some(Self::Acts),
            "kiss2" => Some(Self::Kiss2),
            "dot" => Some(Self::Dot),
            "universe" => Some(Self::Universe),
            "faultmatrix" => Some(Self::FaultMatrix),
            _ => None,
        }
    }
}

impl FileKind {
    /// Files with these extensions may quote a model, but are never one.
    const UNRELATED_EXTENSIONS: &[&str] = &[
        "md", "rst", "adoc", "org", "tex", "html", "json", "toml", "yaml", "yml", "py", "rs", "js",
        "ts", "go", "sh", "lua", "o", "a", "so", "class", "jar", "png", "jpg", "pdf", "gz", "zip",
    ];

    fn from_file(file: &TextFile, language: Option<Language>) -> Option<Self> {
        if disk::is_too_large(&file.text) {
            return None;
        }
        let get_lines = || file.text.lines_from(0);
        match language {
            None => Self::detect(&file.path, get_lines),
            Some(Language::Acts) => Some(Self::Model),
            Some(Language::Kiss2) => Some(Self::Machine(MachineFormat::Kiss2)),
            Some(Language::Dot) => Some(Self::Machine(MachineFormat::Dot)),
            Some(Language::Universe) => Some(Self::Universe),
            // Editors assign this language to every `fault-matrix.*`, which includes shards.
            Some(Language::FaultMatrix) if Shard::looks_like(get_lines()) => Some(Self::Shard),
            Some(Language::FaultMatrix) => Some(Self::Matrix),
        }
    }

    /// Returns whether [`Self::detect`] recognizes the name of `path`.
    fn is_identified_by_name(path: &Path) -> bool {
        let mut needs_content = false;
        let kind = Self::detect(path, || {
            needs_content = true;
            std::iter::empty::<&str>()
        });
        // The content of these two formats only decides whether Faultsmith understands the file.
        !needs_content || kind.is_some() || has_extension(path, &["json", "blif"])
    }

    /// Detects the kind of the file at `path`. It calls `get_lines` only if the name is ambiguous.
    pub fn detect<I: Iterator<Item: AsRef<str>>>(
        path: &Path,
        mut get_lines: impl FnMut() -> I,
    ) -> Option<Self> {
        if let Some(role) = Role::of(path) {
            Some(Self::Faults(role))
        } else if Settings::is_file(path) {
            Some(Self::Settings)
        } else if Saved::is_path(path) {
            Some(Self::SavedColumns)
        } else if has_extension(path, &["json"]) {
            Shard::looks_like(get_lines()).then_some(Self::Shard)
        } else if has_extension(path, Self::UNRELATED_EXTENSIONS) {
            None
        } else if let Some(format) = MachineFormat::of_path(path) {
            Some(Self::Machine(format))
        } else if has_extension(path, &["blif"]) {
            Kiss2::is_embedded_in(get_lines()).then_some(Self::Machine(MachineFormat::Kiss2))
        } else if MatrixFile::looks_like(get_lines()) {
            Some(Self::Matrix)
        } else if Shard::looks_like(get_lines()) {
            Some(Self::Shard)
        } else if Universe::is_path(path) {
            Some(Self::Universe)
        } else if XmlModel::looks_like(get_lines()) {
            Some(Self::XmlModel)
        } else {
            (has_extension(path, &["acts"]) || acts::looks_like_model(get_lines()))
                .then_some(Self::Model)
        }
    }
}

fn allocate_revision() -> u64 {
    static NEXT_REVISION: AtomicU64 = AtomicU64::new(0);
    NEXT_REVISION.fetch_add(1, Ordering::Relaxed)
}
