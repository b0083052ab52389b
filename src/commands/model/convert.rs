use std::path::PathBuf;

use anyhow::{anyhow, bail};

use crate::acts::{Dialect, convert, xml};
use crate::commands::context::Context;
use crate::commands::options::OutputOption;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::text::{ColumnUnit, PieceTable, disk};
use crate::workspace::Content;

/// Write a model in another dialect or as XML, with the same valid tests
#[derive(Debug, clap::Args)]
pub struct Convert {
    /// An ACTS model, as text or XML
    model: PathBuf,
    #[arg(long, value_enum)]
    to: Target,
    #[command(flatten)]
    output: OutputOption,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Target {
    /// NIST's ACTS text
    Acts,
    /// CTLog's Extended ACTS text, with constraints in CNF
    Ctlog,
    /// The XML that the ACTS application saves
    Xml,
}

impl Request for Convert {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let document = context.load_replaceable_document(&self.model)?;
        let file = document.file();
        let name = context.environment.format_path(&self.model);
        let (dialect, extension) = match self.to {
            Target::Acts => (Some(Dialect::Acts), "converted.acts"),
            Target::Ctlog => (Some(Dialect::Ctlog), "ctlog.acts"),
            Target::Xml => (None, "converted.xml"),
        };
        let converted = match (document.content(), dialect) {
            (Content::Model(model), Some(dialect)) => convert::to_dialect(model, dialect)
                .map(|edits| disk::assemble(&PieceTable::from_edited_file(file, &edits))),
            (Content::Model(model), None) => xml::write(model).map(String::into_bytes),
            (Content::XmlModel(xml), Some(dialect)) => xml.to_text(dialect).map(String::into_bytes),
            (Content::XmlModel(xml), None) => {
                xml.valid_model().map(|_| disk::assemble(&PieceTable::from_file(file)))
            }
            (
                Content::Machine(_)
                | Content::Faults(_)
                | Content::Matrix(_)
                | Content::SavedColumns(_)
                | Content::Universe(_)
                | Content::Shard
                | Content::Settings(_)
                | Content::Unrelated,
                _,
            ) => bail!("{name} is not a model"),
        };
        let converted = converted.map_err(|error| {
            let line = error.span.start.line + 1;
            let column = file.text.column_in(error.span.start, ColumnUnit::Character) + 1;
            anyhow!("{name}:{line}:{column}: cannot convert: {}", error.reason)
        })?;
        Ok(Outcome::from_output(
            self.output.create_output(converted, file.path.with_extension(extension)),
        ))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Converting the model")
    }
}
