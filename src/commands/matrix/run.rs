use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::merge;
use crate::commands::context::{Context, LoadedVersion};
use crate::commands::fault::version::VersionOption;
use crate::commands::outcome::{Content, Focus, Outcome, Output};
use crate::commands::request::Request;
use crate::commands::writer::OverwriteGuard;
use crate::faults::FaultId;
use crate::matrix::layout::{self, MATRIX_NAME};
use crate::matrix::shard::{Shard, Share};
use crate::matrix::{Exposure, Options};
use crate::runner::{self, Plan, Selection};
use crate::text::{file_name, message_format};
use crate::workspace::settings::Settings;

/// Build the original program and each fault, run the tests, and write the matrix
#[derive(Debug, clap::Args)]
pub struct Run {
    #[command(flatten)]
    version: VersionOption,
    #[command(flatten)]
    options: Options,
    /// Run only this fault; repeatable
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    fault: Vec<FaultId>,
    /// Run the Kth of N parts, and write a shard for `matrix merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Share>,
    /// Reuse no earlier result
    #[arg(long)]
    fresh: bool,
}

impl Request for Run {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let flags = Settings { matrix: self.options.clone(), ..Settings::default() };
        context.overrides = flags.relative_to(&context.environment.working_directory);
        let LoadedVersion { version, mut settings } = self.version.load(context)?;
        // The setting names the whole matrix, which each shard would overwrite.
        if self.shard.is_some() && self.options.output.is_none() {
            settings.matrix.output = None;
        }
        let plan = Plan::new(&version, &settings)?;
        require_saved_inputs(&plan, context)?;
        let output_path = settings.matrix.output;
        if let Some(path) = &output_path {
            protect_inputs(&plan, &OverwriteGuard::new(path, context.environment)?)?;
        }

        let finished = runner::run(&plan, &self.get_selection(), self.fresh, context.task())?;
        let universe_path = plan.universe.file.path.to_path_buf();
        let default_path = get_default_matrix_path(&version.root, &universe_path);
        let mut summary = format!("{}.", finished.summary());
        let mut focus = None;
        let results = finished.results;
        if let [id] = &self.fault[..]
            && let Some(found_by) = results.found_by(id)
        {
            let exposure = Exposure { found_by, tests: results.tests - results.ignored.len() };
            summary = format!("`{id}` is {exposure}. {summary}");
            // The next step for a fault that no test detects is to add a test.
            focus = (found_by == 0).then_some(Focus::File(universe_path));
        }

        let mut outcome = match self.shard {
            None => merge::create_outcome(results, output_path, default_path),
            // A failed build is a result too, and `matrix merge` fails for it.
            Some(share) => {
                let warnings = results.warnings();
                let json = Shard::new(share, finished.fingerprint, results).to_json();
                let shard_file = Content::File(json.into());
                let default_path = get_default_shard_path(&version.root, share);
                Outcome::from_output(Output {
                    content: shard_file,
                    path: output_path,
                    default_path,
                })
                .with_warnings(warnings)
            }
        };
        outcome.report.focus = focus;
        Ok(outcome.with_summary(summary).with_warnings(finished.notes))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Running the fault matrix")
    }

    fn logs_progress(&self) -> bool {
        true
    }
}

impl Run {
    fn get_selection(&self) -> Selection {
        match self.shard {
            Some(share) => Selection::Shard(share),
            None if self.fault.is_empty() => Selection::All,
            None => Selection::Faults(self.fault.clone()),
        }
    }
}

/// A matrix describes the saved files, so a run refuses while one of its inputs has unsaved edits.
fn require_saved_inputs(plan: &Plan, context: &Context<'_>) -> anyhow::Result<()> {
    let inputs = || plan.copied_directories.iter().chain(&plan.test_inputs);
    let buffers = context.buffers();
    let unsaved_paths = buffers.iter().map(|buffer| &buffer.file().path).filter(|path| {
        inputs().any(|input| path.starts_with(input)) && context.environment.is_unsaved(path)
    });
    let names = message_format::join_list(unsaved_paths.map(|path| file_name(path)), "and");
    ensure!(names.is_empty(), "save {names} first");
    Ok(())
}

fn protect_inputs(plan: &Plan, guard: &OverwriteGuard) -> anyhow::Result<()> {
    plan.test_inputs.iter().try_for_each(|path| guard.protect_test_input(path))?;
    plan.copied_directories.iter().try_for_each(|path| guard.protect_copied_directory(path))
}

/// Returns where SIR would keep the matrix of `universe` for the version at `root`.
fn get_default_matrix_path(root: &Path, universe: &Path) -> PathBuf {
    let location = layout::Place::of_version(root);
    let is_sir_layout = !location.version.is_empty() || root.join(layout::PLANS).is_dir();
    let directory = if is_sir_layout { location.folder(layout::INFO) } else { root.to_owned() };
    match file_name(universe) {
        "universe" => directory.join(MATRIX_NAME),
        name => directory.join(format!("{MATRIX_NAME}.{name}")),
    }
}

fn get_default_shard_path(root: &Path, share: Share) -> PathBuf {
    root.join(format!("{MATRIX_NAME}.shard-{}.json", share.to_string().replace('/', "-of-")))
}
