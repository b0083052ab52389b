use super::input::{MatrixOptions, protect_universe};
use crate::commands::context::Context;
use crate::commands::options::{FormatOptions, PlainFormat};
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::matrix::filter;
use crate::matrix::report::{self, Report};
use crate::workspace::columns;

/// Select the faults that at least one test detects, but not too many
#[derive(Debug, clap::Args)]
pub struct Filter {
    #[command(flatten)]
    matrix: MatrixOptions,
    /// Mark the other faults in the record, and remove them from the header
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    output: FormatOptions<PlainFormat>,
}

impl Request for Filter {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        context.target_buffers();
        let loaded = self.matrix.load(context)?;
        let labelled = loaded.get_labelled(context)?;
        let report = Report::new(&labelled, loaded.exposure_limit());
        let text = match self.output.format() {
            PlainFormat::Human => format!("{}\n{}.\n", report.table(), report.filter_summary()),
            PlainFormat::Json => report.render(report::Format::Json),
        };
        protect_universe(labelled.file, &text, context)?;

        let mut outcome = Outcome::default();
        if self.apply {
            let change = filter::apply(&labelled, loaded.exposure_limit())?;
            outcome = Outcome::from_edits(change, |path| context.environment.format_path(path));
            // With `-C`, this matrix need not be among those that belong to the version.
            if let Some(version) = labelled.version
                && columns::save_if_reordered(version, &mut outcome.change)
            {
                columns::save_for_matrix(&loaded.path, &version.columns(), &mut outcome.change);
            }
        }
        outcome.output =
            Some(self.output.create_output(text, &loaded.path.with_added_extension("filter")));
        Ok(outcome.with_notes(labelled.caveats()))
    }
}
