mod region;
mod render;
mod sarif;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use render::Format;

use super::context::Context;
use super::options::FormatOptions;
use super::outcome::{Outcome, Status};
use super::request::Request;
use crate::acts::Dialect;
use crate::diagnostic::{Diagnostic, Severity};
use crate::text::disk::FileError;
use crate::text::{Change, FileChange, FilePath, message_format};
use crate::workspace::{Workspace, discovery, screening};

/// Report the diagnostics of files and directories
#[derive(Debug, clap::Args)]
pub struct Check {
    /// Files or directories; a directory is searched, except for what git ignores
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// The dialect of models without a `-- dialect:` comment: `acts` or `ctlog`
    #[arg(long)]
    dialect: Option<Dialect>,
    /// The previous version of the program, to report faults outside the changed code
    #[arg(long, value_name = "OLD_DIR")]
    since: Option<PathBuf>,
    /// Apply all safe fixes, and report the remaining diagnostics
    #[arg(long)]
    fix: bool,
    /// Exit with 1 for warnings too, and for a named file that cannot be checked
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: FormatOptions<Format>,
}

struct CheckedFiles {
    workspace: Workspace,
    /// The requested paths that exist.
    paths: Vec<PathBuf>,
    /// The requested sources that cannot hold a fault, and so were not parsed.
    faultless_sources: HashSet<PathBuf>,
    errors: Vec<FileError>,
}

impl Request for Check {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        context.target_buffers();
        context.overrides.dialect = self.dialect;
        if let Some(since) = &self.since {
            context.overrides.since = Some(context.resolve_existing_path(since)?);
        }
        let mut files = CheckedFiles::load(&self.paths, context)?;
        for document in files.workspace.documents().filter(|document| !document.is_unrelated()) {
            context.protect_input(&document.file().path)?;
        }
        files.workspace.analyse_all(context.task())?;

        let mut outcome = Outcome::default();
        if self.fix {
            files.apply_fixes(context, &mut outcome)?;
        }
        let checked_paths = files.list_checked_paths();
        let diagnostics: Vec<_> =
            checked_paths.iter().flat_map(|path| files.workspace.diagnostics(path)).collect();
        let format = self.output.format();
        let environment = context.environment;
        let use_color = environment.use_color && self.output.file.output.is_none();
        let text = render::render(&files.workspace, &diagnostics, format, use_color, environment);
        let default_stem = environment.working_directory.join("diagnostics");
        outcome.output = Some(self.output.create_output(text, &default_stem));

        let report = &mut outcome.report;
        if format == Format::Sarif {
            report.warnings.extend(sarif::describe_truncation(diagnostics.len()));
        }
        let skipped_paths = files.list_skipped_paths(&checked_paths);
        report.warnings.extend(skipped_paths.iter().map(|path| {
            let path = environment.format_path(path);
            format!("Skipped {path}: not a model, a machine, a matrix, a universe or part of a seeded version.")
        }));
        report.errors.extend(files.errors.iter().map(ToString::to_string));
        if !files.paths.is_empty() {
            let file_count = checked_paths.len() + files.faultless_sources.len();
            report.append_summary(&summarize(file_count, &diagnostics));
        }
        report.status = self.compute_status(&files, &diagnostics, !skipped_paths.is_empty());

        // Freeing a large workspace takes as long as checking it, and the process may end first.
        rayon::spawn(move || drop(files));
        Ok(outcome)
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Checking files")
    }
}

impl Check {
    fn compute_status(
        &self,
        files: &CheckedFiles,
        diagnostics: &[Diagnostic],
        has_skipped_files: bool,
    ) -> Status {
        let failing_severity = if self.strict { Severity::Warning } else { Severity::Error };
        let has_failed =
            diagnostics.iter().any(|diagnostic| diagnostic.severity <= failing_severity);
        if !files.errors.is_empty() {
            Status::Error
        } else if has_failed || self.strict && has_skipped_files {
            Status::Failure
        } else {
            Status::Success
        }
    }
}

impl CheckedFiles {
    fn load(requested_paths: &[PathBuf], context: &mut Context<'_>) -> anyhow::Result<Self> {
        let mut paths = Vec::new();
        let mut errors = Vec::new();
        for path in requested_paths {
            match context.resolve_existing_path(path) {
                Ok(path) => paths.push(path),
                Err(error) => errors.push(error),
            }
        }
        let mut search = context.search(|search| {
            for path in &paths {
                search.add_dependencies(path);
                search.add_tree(path);
            }
        })?;
        // The screening reads the disk, which an editor's buffers may differ from.
        let mut faultless_sources = match context.environment.editor {
            None => screening::remove_faultless_sources(&mut search.dependencies),
            Some(_) => Vec::new(),
        };
        let (mut workspace, read_errors) = context.load_partial_workspace(search);
        errors.extend(read_errors);
        if screening::needs_every_source(&workspace) {
            for source in
                discovery::load(&std::mem::take(&mut faultless_sources)).into_iter().flatten()
            {
                workspace.insert(source);
            }
            workspace.propagate_changes();
        }
        let requested: HashSet<_> = paths.iter().map(PathBuf::as_path).collect();
        faultless_sources.retain(|source| source.ancestors().any(|path| requested.contains(path)));
        Ok(Self {
            workspace,
            faultless_sources: faultless_sources.into_iter().collect(),
            paths,
            errors,
        })
    }

    /// Applies the safe fixes to the workspace, and makes them the change of `outcome`.
    fn apply_fixes(&mut self, context: &Context<'_>, outcome: &mut Outcome) -> anyhow::Result<()> {
        // A fix could be wrong if a source is missing, or if the settings turn its rule off.
        if !self.errors.is_empty() || self.workspace.find_settings_error().is_some() {
            let warning =
                "No fixes were applied, because a file is unreadable or the settings are invalid.";
            outcome.report.warnings.push(warning.into());
            return Ok(());
        }
        let paths = Vec::from_iter(self.list_checked_paths());
        let (change, fix_count) = self.workspace.compute_safe_fixes(&paths);
        self.edit_workspace(&change);
        self.workspace.analyse_all(context.task())?;
        let noun = if fix_count == 1 { "fix" } else { "fixes" };
        outcome.report.append_summary(&format!("Applied {fix_count} {noun}."));
        outcome.change = change;
        Ok(())
    }

    fn edit_workspace(&mut self, change: &Change) {
        for (path, file_change) in &change.files {
            if let FileChange::Edit { edits, .. } = file_change {
                for edit in crate::text::merge_adjacent_edits(edits).iter().rev() {
                    self.workspace.edit(path, edit);
                }
            }
        }
        self.workspace.propagate_changes();
    }

    /// Returns the requested files, and any invalid settings file that applies to them.
    fn list_checked_paths(&self) -> BTreeSet<FilePath> {
        let requested = self.paths.iter().flat_map(|path| self.workspace.documents_under(path));
        let invalid_settings = self.workspace.documents().filter(|document| {
            matches!(document.content(), crate::workspace::Content::Settings(Err(_)))
        });
        requested.chain(invalid_settings).map(|document| document.file().path.clone()).collect()
    }

    /// Returns the named files that are of no kind that Faultsmith checks.
    fn list_skipped_paths(&self, checked_paths: &BTreeSet<FilePath>) -> Vec<&Path> {
        let is_skipped = |path: &&Path| {
            path.is_file()
                && !checked_paths.contains(*path)
                && !self.faultless_sources.contains(*path)
                && self.errors.iter().all(|error| error.path != *path)
        };
        self.paths.iter().map(PathBuf::as_path).filter(is_skipped).collect()
    }
}

fn summarize(file_count: usize, diagnostics: &[Diagnostic]) -> String {
    let severities = [Severity::Error, Severity::Warning, Severity::Info, Severity::Hint];
    let counts = severities.into_iter().filter_map(|severity| {
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        let noun = if severity == Severity::Info { "note" } else { severity.name() };
        (count > 0).then(|| message_format::pluralize(count, noun))
    });
    let counts = message_format::join_list(counts, "and");
    let counts = if counts.is_empty() { "no diagnostics" } else { &counts };
    format!("Checked {}: {counts}.", message_format::pluralize(file_count, "file"))
}
