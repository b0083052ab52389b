//! Reading and writing the machines that commands work on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{bail, ensure};

use crate::commands::context::Context;
use crate::commands::options::OutputOption;
use crate::commands::outcome::Output;
use crate::fsm::{Drawing, MachineFile, MachineFormat};
use crate::text::has_extension;
use crate::workspace::{Content, Document};

#[derive(Debug, clap::Args)]
pub struct MachineOutputOptions {
    /// Output format [default: inferred from --output, otherwise that of the input]
    #[arg(long, value_enum)]
    format: Option<MachineFormat>,
    #[command(flatten)]
    file: OutputOption,
}

impl MachineOutputOptions {
    /// Returns the output format for a machine that is computed from `source`.
    pub fn get_format(&self, source: &MachineFile) -> MachineFormat {
        let inferred = self.file.output.as_deref().and_then(MachineFormat::of_path);
        self.format.or(inferred).unwrap_or(source.format())
    }

    pub fn render(&self, drawing: &Drawing, source: &MachineFile) -> anyhow::Result<String> {
        let format = self.get_format(source);
        if source.format() == MachineFormat::Dot && format == MachineFormat::Kiss2 {
            let mut symbols = drawing.edges.iter().flat_map(|edge| [&edge.input, &edge.output]);
            ensure!(
                symbols.all(|symbol| !symbol.contains('-')),
                "KISS2 cannot hold this machine, because a `-` in a symbol would mean any bit; `--format dot` can"
            );
        }
        Ok(drawing.write(format)?)
    }

    /// Creates the output, whose default path is `default_stem` with the format's extension.
    pub fn create_output(&self, text: String, source: &MachineFile, default_stem: &Path) -> Output {
        let extension = self.get_format(source).extensions()[0];
        self.file.create_output(text, default_stem.with_added_extension(extension))
    }
}

pub fn load_machine(path: &Path, context: &mut Context<'_>) -> anyhow::Result<MachineFile> {
    let document = context.load_document(path)?;
    extract_machine(document, context)
}

pub fn extract_machine(
    document: Arc<Document>,
    context: &Context<'_>,
) -> anyhow::Result<MachineFile> {
    let path = document.file().path.clone();
    if let Content::Machine(machine) = Arc::unwrap_or_clone(document).into_content() {
        return Ok(machine);
    }
    let name = context.environment.format_path(&path);
    if has_extension(&path, &["blif"]) {
        bail!("{name} is a netlist; give its state table, and this file with `--netlist`");
    }
    bail!("{name} is not a state machine: expected a `.kiss2`, `.kiss`, `.dot` or `.gv` file")
}
