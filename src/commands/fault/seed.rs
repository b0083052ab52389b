use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::edit::create_outcome;
use super::version::VersionOption;
use crate::commands::context::Context;
use crate::commands::outcome::{Focus, Outcome};
use crate::commands::request::Request;
use crate::faults::edit;
use crate::faults::list::Note;
use crate::faults::naming::Initials;
use crate::text::{Span, TextFile};
use crate::workspace::{Document, discovery, seeding};

/// Duplicate some lines into a new fault block, and add it to the lists
#[derive(Debug, clap::Args)]
pub struct Seed {
    /// The lines, such as `sort.c:12` or `A.java:40-42`; the file is relative to -C
    #[arg(value_name = "FILE:LINES")]
    location: LineRange,
    /// The seeder's initials [default: the setting `initials`]
    #[arg(long, value_parser = |text: &str| Initials::try_from(text.to_owned()))]
    initials: Option<Initials>,
    /// The kind of the fault
    #[arg(long, value_parser = create_kind_parser())]
    kind: Option<Note>,
    #[command(flatten)]
    version: VersionOption,
}

#[derive(Clone, Debug)]
struct LineRange {
    path: PathBuf,
    /// The line indices, from 0.
    lines: Range<u32>,
}

impl Request for Seed {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        context.target_buffers();
        context.overrides.initials.clone_from(&self.initials);
        let directory = self.version.directory.as_deref();
        let file =
            context.read_file(&directory.unwrap_or("".as_ref()).join(&self.location.path))?;
        let path = &*file.path;
        let given_root = directory.map(|directory| context.environment.resolve_path(directory));
        let root = discovery::find_version_root(path)
            .or(given_root.as_deref().filter(|root| path.starts_with(root)))
            .unwrap_or_else(|| seeding::choose_version_root(&file));

        let mut workspace = context.load_version_workspace(root, path)?;
        // A version loads only the Java that already has faults.
        workspace.insert(Document::new(file.clone()));
        workspace.propagate_changes();
        let version = workspace.get_seeding_version(path, root);
        let initials = workspace.settings(path).initials;
        let lines = self.location.lines.clone();
        let request = edit::Seed { path, lines, initials: initials.as_deref(), kind: self.kind };
        let seeded = seeding::seed(&version, &request)?;

        let text = seeded.change.files[&seeded.path].result().expect("the block's file stays");
        let Range { start, end } = seeded.faulty_lines;
        let faulty_arm = Span::new(text.content_span(start).start, text.content_span(end - 1).end);
        let mut outcome = create_outcome(&version, seeded.change).with_summary(format!(
            "Seeded `{}`. Now edit its faulty arm, at {}:{}.",
            seeded.id,
            context.environment.format_path(&seeded.path),
            start + 1
        ));
        let report = &mut outcome.report;
        let is_new_version = workspace.find_enclosing_version(path).is_none();
        if is_new_version && root != context.environment.working_directory {
            let directory = context.environment.format_path(root);
            report.append_summary(&format!("The new lists cover the sources in {directory}."));
        }
        report.text = format!("{}\n", seeded.id).into();
        report.data.insert("id".into(), seeded.id.as_str().into());
        report.focus = Some(Focus::Selection(TextFile { path: seeded.path, text }, faulty_arm));
        Ok(outcome)
    }
}

fn create_kind_parser() -> impl TypedValueParser<Value = Note> {
    PossibleValuesParser::new(Note::KINDS.map(Note::name))
        .try_map(|name| <Note as clap::ValueEnum>::from_str(&name, false))
}

impl FromStr for LineRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (path, lines) = text.rsplit_once(':')?;
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            let start = first.parse::<u32>().ok()?.checked_sub(1)?;
            Some(Self { path: path.into(), lines: start..last.parse().ok()? })
        };
        let range = parse().filter(|range| !range.lines.is_empty());
        range.ok_or("expected a file and ascending lines that count from 1, as in `sort.c:12-14`")
    }
}
