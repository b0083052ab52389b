//! The command line. Results go to standard output; progress and summaries go to standard error.

mod progress;
mod setup;
mod streams;

use std::path::Path;
use std::process::ExitCode;

use clap::{ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{self, Environment, Invocation, Status, registry};
use crate::logging;
use crate::text::disk;

/// Checks ACTS models, seeded faults and state machines, builds fault matrices, and derives tests
#[derive(Parser)]
#[command(
    name = "faultsmith",
    version,
    subcommand_required = true,
    arg_required_else_help = true,
    after_help = "Exit status: 0 done, 1 errors found, 2 the job could not be done."
)]
struct GlobalOptions {
    /// Log to standard error; -vv logs more [env: FAULTSMITH_LOG takes a tracing filter]
    #[arg(short, long, action = ArgAction::Count, global = true, display_order = 1000)]
    verbose: u8,
}

/// The commands that make no sense in an editor, and so are not in the registry.
#[derive(Subcommand)]
enum TerminalCommand {
    /// Set up an editor
    #[command(subcommand)]
    Setup(setup::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Run the language server on standard input and output
    Lsp {
        /// Has no effect; some editors pass it
        #[arg(long)]
        stdio: bool,
    },
}

pub fn run() -> ExitCode {
    let matches = create_parser().get_matches();
    run_subcommand(&matches).unwrap_or_else(|error| {
        streams::print_error(error);
        ExitCode::from(Status::Error as u8)
    })
}

fn create_parser() -> clap::Command {
    let root = GlobalOptions::command();
    let about = root.get_about().cloned().expect("the options have a doc comment");
    TerminalCommand::augment_subcommands(registry::add_subcommands(root)).about(about)
}

fn run_subcommand(matches: &ArgMatches) -> anyhow::Result<ExitCode> {
    let verbosity = GlobalOptions::from_arg_matches(matches)?.verbose;
    if let Some(invocation) = registry::parse_subcommand(matches) {
        logging::initialize(verbosity, None)?;
        return execute(&invocation?);
    }
    match TerminalCommand::from_arg_matches(matches)? {
        TerminalCommand::Lsp { .. } => return crate::lsp::serve(verbosity),
        TerminalCommand::Setup(command) => {
            logging::initialize(verbosity, None)?;
            setup::run(command)?;
        }
        TerminalCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut create_parser(), "faultsmith", &mut script);
            streams::print_result(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn execute(invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let environment = Environment {
        task: progress::create_task(invocation)?,
        working_directory: disk::canonical_path(Path::new(".")),
        editor: None,
        use_color: anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never,
    };
    let report = commands::execute(invocation, &environment)?;
    // Dropping the task clears its progress bar.
    drop(environment);

    streams::print_result(&report.text)?;
    if !report.summary.is_empty() {
        streams::print_message(&report.summary);
    }
    report.warnings.iter().for_each(streams::print_message);
    report.errors.iter().for_each(streams::print_error);
    Ok(ExitCode::from(report.status as u8))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_parser_is_consistent() {
        super::create_parser().debug_assert();
    }
}
