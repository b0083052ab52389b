use std::path::PathBuf;

use super::files::{MachineOutputOptions, extract_machine};
use crate::commands::context::Context;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::fsm::{Drawing, Minimized};

/// Merge equivalent states and remove unreachable ones
#[derive(Debug, clap::Args)]
pub struct Minimize {
    /// A KISS2 or DOT file
    machine: PathBuf,
    #[command(flatten)]
    output: MachineOutputOptions,
}

impl Request for Minimize {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let source = extract_machine(context.load_replaceable_document(&self.machine)?, context)?;
        let Minimized { mut text, counts, remarks: mut notes } =
            source.minimized(context.task())?;
        if self.output.get_format(&source) != source.format() {
            // A cube means nothing in DOT, so another format gets a transition for each input.
            let loaded = source.load(&[], context.task())?;
            text = self.output.render(&Drawing::from(&loaded.machine.minimized()), &source)?;
            notes = loaded.remarks;
        }
        let file = source.file();
        let output = self.output.create_output(text, &source, &file.path.with_extension("min"));
        Ok(Outcome::from_output(output)
            .with_summary(format!("Minimized {}: {}.", file.name(), counts.summary()))
            .with_notes(notes))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Minimizing the machine")
    }
}
