use std::path::PathBuf;

use super::files::load_machine;
use crate::commands::context::Context;
use crate::commands::options::FormatOptions;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;

/// Draw a machine, as DOT or SVG
#[derive(Debug, clap::Args)]
pub struct Draw {
    /// A KISS2 or DOT file
    machine: PathBuf,
    #[command(flatten)]
    output: FormatOptions<PictureFormat>,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum PictureFormat {
    /// Input for Graphviz, at any size
    #[default]
    Dot,
    /// A finished picture
    Svg,
}

impl Request for Draw {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let machine = load_machine(&self.machine, context)?;
        let drawing = machine.drawing()?;
        let (text, default_extension) = match self.output.format() {
            PictureFormat::Dot => (drawing.to_joined_dot(), "drawing.dot"),
            PictureFormat::Svg => (drawing.to_svg()?, "svg"),
        };
        let default_path = machine.file().path.with_extension(default_extension);
        Ok(Outcome::from_output(self.output.file.create_output(text, default_path)))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Drawing the machine")
    }
}
