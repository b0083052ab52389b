//! Installs what an editor needs from the binary itself, so that no checkout is needed.

mod helix;

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Subcommand;
use etcetera::BaseStrategy;

use super::streams;
use crate::commands::writer;
use crate::text::disk::{self, FileError};

#[derive(Subcommand)]
pub enum Command {
    /// Add Faultsmith to Helix's configuration, and keep your own settings
    Helix,
    /// Write the tree-sitter parsers and queries, in the layout of a Neovim runtime directory
    Grammars {
        #[arg(value_name = "DIR")]
        directory: PathBuf,
    },
}

struct Grammar {
    name: &'static str,
    library: &'static [u8],
    highlights: &'static str,
}

const GRAMMARS: &[Grammar] = include!(concat!(env!("OUT_DIR"), "/grammars.rs"));

pub fn run(command: Command) -> anyhow::Result<()> {
    match command {
        // Neovim loads `parser/NAME.*` on every platform.
        Command::Grammars { directory } => Ok(write_grammars(&directory, "parser", "so")?),
        Command::Helix => set_up_helix(),
    }
}

fn set_up_helix() -> anyhow::Result<()> {
    let directory = etcetera::choose_base_strategy()?.config_dir().join("helix");
    let path = directory.join("languages.toml");
    let describe_failure = || format!("cannot extend {}", path.display());
    let user_bytes = if path.exists() { disk::read_bytes(&path)? } else { Vec::new() };
    let user_text = String::from_utf8(user_bytes).with_context(describe_failure)?;
    let merged = helix::merge_languages(&user_text).with_context(describe_failure)?;

    for extension in helix::list_library_extensions(std::env::consts::OS) {
        write_grammars(&directory.join("runtime"), "grammars", extension)?;
    }
    write_if_different(&path, merged.as_bytes())?;
    streams::print_message(format_args!("Helix is set up in {}. Restart it.", directory.display()));
    Ok(())
}

fn write_grammars(
    runtime: &Path,
    parser_directory: &str,
    extension: &str,
) -> Result<(), FileError> {
    for Grammar { name, library, highlights } in GRAMMARS {
        write_if_different(
            &runtime.join(format!("{parser_directory}/{name}.{extension}")),
            library,
        )?;
        let queries = runtime.join(format!("queries/{name}/highlights.scm"));
        write_if_different(&queries, highlights.as_bytes())?;
    }
    Ok(())
}

fn write_if_different(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if disk::read_bytes(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    writer::write_files([(disk::canonical_path(path), Some(bytes.to_vec()))])
}
