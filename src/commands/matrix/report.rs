use super::input::{MatrixOptions, protect_universe};
use crate::commands::context::Context;
use crate::commands::options::FormatOptions;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::matrix::report::{Format, Report};

/// Show each fault's exposure, the indistinguishable faults, and the tests that detect none
#[derive(Debug, clap::Args)]
pub struct ReportMatrix {
    #[command(flatten)]
    matrix: MatrixOptions,
    #[command(flatten)]
    output: FormatOptions<Format>,
}

impl Request for ReportMatrix {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let loaded = self.matrix.load(context)?;
        let labelled = loaded.get_labelled(context)?;
        let report = Report::new(&labelled, loaded.exposure_limit());
        let format = self.output.format();
        let text = report.render(format);
        protect_universe(labelled.file, &text, context)?;
        let default_stem = match format {
            Format::Html => loaded.path.clone(),
            Format::Human | Format::Json | Format::Csv => {
                loaded.path.with_added_extension("report")
            }
        };
        let output = self.output.create_output(text, &default_stem);
        Ok(Outcome::from_output(output).with_summary(format!("{}.", report.summary())))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Reading the matrix")
    }
}
