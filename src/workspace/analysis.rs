//! This module runs background analysis: the rules that take too long for a keystroke. An analysis
//! holds the data that it needs, so the workspace can change while it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Content, Document, Workspace, seeding};
use crate::diagnostic::{Diagnostic, DiagnosticSink};
use crate::faults::changes::Code;
use crate::faults::seeded::SeededFile;
use crate::faults::sibling::Sibling;
use crate::task::{Cancelled, Task};
use crate::text::{FilePath, TextFile, disk};
use crate::{acts, faults};

pub struct Analysis {
    document: Arc<Document>,
    regression: Option<RegressionCheck>,
}

pub struct AnalysisResult {
    path: FilePath,
    revision: u64,
    diagnostics: Vec<Diagnostic>,
}

/// A `RegressionCheck` compares a seeded file with the same file in the previous version.
struct RegressionCheck {
    file: Arc<SeededFile>,
    since: PathBuf,
    candidates: Vec<PathBuf>,
    /// This is the first of `candidates` that the workspace has loaded, which avoids reading it.
    loaded_file: Option<TextFile>,
}

impl Workspace {
    /// Returns the background analysis for `path`, or `None` if the document is already analysed or
    /// no background rule applies to it.
    pub fn get_pending_analysis(&self, path: &Path) -> Option<Analysis> {
        let document = self.document(path).filter(|document| !document.is_analysed())?;
        let regression = document.part().and_then(|_| self.prepare_regression_check(path));
        let has_rules = match document.content() {
            Content::Model(_) | Content::XmlModel(_) | Content::Machine(_) => true,
            Content::Faults(_) => regression.is_some(),
            Content::Matrix(_)
            | Content::SavedColumns(_)
            | Content::Universe(_)
            | Content::Shard
            | Content::Settings(_)
            | Content::Unrelated => false,
        };
        (has_rules || !document.background_diagnostics().is_empty())
            .then(|| Analysis { document: document.clone(), regression })
    }

    /// Stores the diagnostics of an analysis, unless the document has changed since it started.
    pub fn finish_analysis(
        &mut self,
        AnalysisResult { path, revision, diagnostics }: AnalysisResult,
    ) {
        if let Some(document) =
            self.documents.get_mut(&path).filter(|document| document.revision() == revision)
        {
            Arc::make_mut(document).finish_analysis(diagnostics);
            self.touch(&path);
        }
    }

    /// Runs every pending background analysis on all cores, until `task` is cancelled.
    pub fn analyse_all(&mut self, task: &Task) -> Result<(), Cancelled> {
        let pending: Vec<_> =
            self.documents.keys().filter_map(|path| self.get_pending_analysis(path)).collect();
        let results: Result<Vec<_>, _> =
            pending.into_par_iter().map(|analysis| analysis.run(task)).collect();
        for result in results? {
            self.finish_analysis(result);
        }
        self.propagate_changes();
        Ok(())
    }

    fn prepare_regression_check(&self, path: &Path) -> Option<RegressionCheck> {
        let version = self.find_enclosing_version(path)?;
        let file = version.structure_of(&version.seeded_file(path)?.source);
        let since = self.settings(path).since.filter(|since| **since != *version.root)?;
        let mut candidates = Vec::new();
        for previous_root in seeding::list_previous_roots(&version.root, &since) {
            let previous_path = previous_root.join(version.relative(path));
            let sibling = file.is_java.then(|| Sibling::path_beside(&previous_path));
            candidates.extend([previous_path].into_iter().chain(sibling));
        }
        let loaded_file = candidates.iter().find_map(|path| self.file(path)).cloned();
        Some(RegressionCheck { file, since, candidates, loaded_file })
    }
}

impl Analysis {
    /// Copies the document now, so that an edit during the analysis does not have to.
    pub fn detached(mut self) -> Self {
        Arc::make_mut(&mut self.document);
        self
    }

    pub fn run(self, task: &Task) -> Result<AnalysisResult, Cancelled> {
        let document = &self.document;
        let mut sink = DiagnosticSink::default();
        match document.content() {
            Content::Machine(machine) => machine.check_behaviour(&mut sink, task)?,
            Content::Model(model) => acts::check_meaning(model, &mut sink, task)?,
            Content::XmlModel(xml) => {
                if let Some(model) = xml.model() {
                    acts::check_meaning(model, &mut sink, task)?;
                }
            }
            Content::Faults(_) => {
                if let Some(regression) = &self.regression {
                    regression.check(&mut sink);
                }
            }
            Content::Matrix(_)
            | Content::SavedColumns(_)
            | Content::Universe(_)
            | Content::Shard
            | Content::Settings(_)
            | Content::Unrelated => {}
        }
        let mut diagnostics = sink.finish();
        if let Content::XmlModel(xml) = document.content() {
            diagnostics =
                diagnostics.into_iter().map(|diagnostic| xml.placed(diagnostic)).collect();
        }
        let path = document.file().path.clone();
        Ok(AnalysisResult { path, revision: document.revision(), diagnostics })
    }
}

impl RegressionCheck {
    fn check(&self, sink: &mut DiagnosticSink) {
        let read_from_disk =
            || self.candidates.iter().find(|path| path.exists()).map(|path| disk::read(path));
        let previous = match self.loaded_file.clone().map(Ok).or_else(read_from_disk) {
            Some(file) => file.map(Code::of_lone_file).map_err(|error| error.to_string()),
            // Every line of a new file counts as changed.
            None if self.since.is_dir() => return,
            None => Err(format!("there is no directory {}", self.since.display())),
        };
        faults::check_against_previous(
            &Code::new(self.file.clone()),
            previous.as_ref().map_err(String::clone),
            sink,
        );
    }
}
