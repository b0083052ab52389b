//! The list of all commands, and their one parser.
//!
//! The server converts a command's JSON argument to a command line and parses it here too. So the
//! options, their defaults and their constraints cannot differ between the front ends.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Command};

use super::request::Request;
use super::{check, explain, fault, format, fsm, matrix, model, rewrite};

pub static COMMANDS: &[Definition] = &[
    define::<check::Check>("check", "check"),
    define::<explain::Explain>("explain", "explain"),
    define::<format::Format>("fmt", "format"),
    define::<rewrite::RewriteFile>("rewrite", "rewrite"),
    define::<model::generate::Generate>("model generate", "generateTests"),
    define::<model::coverage::Coverage>("model coverage", "measureModelCoverage"),
    define::<model::convert::Convert>("model convert", "convertModel"),
    define::<fault::list::List>("fault list", "listFaults"),
    define::<fault::switch::On>("fault on", "enableFaults"),
    define::<fault::switch::Off>("fault off", "disableFaults"),
    define::<fault::switch::Toggle>("fault toggle", "toggleFault"),
    define::<fault::seed::Seed>("fault seed", "seedFault"),
    define::<fault::edit::Remove>("fault remove", "removeFault"),
    define::<fault::edit::Rename>("fault rename", "renameFault"),
    define::<fault::edit::SyncRecord>("fault sync", "syncRecord"),
    define::<fault::edit::Mark>("fault mark", "markFault"),
    define::<fault::edit::Retire>("fault retire", "retireFaults"),
    define::<fault::edit::Restore>("fault restore", "restoreHeader"),
    define::<fault::save_columns::SaveColumns>("fault save-columns", "saveColumns"),
    define::<fault::apply::Apply>("fault apply", "applyFault"),
    define::<fault::diff::Diff>("fault diff", "diffFault"),
    define::<fault::join::Join>("fault join", "joinFaults"),
    define::<fault::changes::Changes>("fault changes", "listChanges"),
    define::<matrix::report::ReportMatrix>("matrix report", "reportMatrix"),
    define::<matrix::filter::Filter>("matrix filter", "filterMatrix"),
    define::<matrix::suite::Minimize>("matrix minimize", "minimizeSuite"),
    define::<matrix::suite::Prioritize>("matrix prioritize", "prioritizeSuite"),
    define::<matrix::run::Run>("matrix run", "runMatrix"),
    define::<matrix::merge::Merge>("matrix merge", "mergeMatrix"),
    define::<fsm::derive::Derive>("fsm derive", "deriveTests"),
    define::<fsm::coverage::Coverage>("fsm coverage", "measureMachineCoverage"),
    define::<fsm::compose::Compose>("fsm compose", "composeMachines"),
    define::<fsm::compose::Embedded>("fsm embedded", "computeEmbeddedEquivalent"),
    define::<fsm::minimize::Minimize>("fsm minimize", "minimizeMachine"),
    define::<fsm::draw::Draw>("fsm draw", "drawMachine"),
];

/// The id of the argument that names the output file.
const OUTPUT_ID: &str = "output";

pub struct Definition {
    /// The words after `faultsmith` on the command line.
    pub cli_name: &'static str,
    /// The name after `faultsmith.` in `workspace/executeCommand`.
    pub server_name: &'static str,
    add_arguments: fn(Command) -> Command,
    parse_request: fn(&ArgMatches) -> Result<Box<dyn Request>, clap::Error>,
}

/// A parsed command, ready for [`super::execute`].
pub struct Invocation {
    pub name: &'static str,
    pub request: Box<dyn Request>,
    /// The value of `--output`.
    pub(super) output: Option<PathBuf>,
    /// The command and the values of all its arguments, which identify what a result was made with.
    pub(super) options: String,
}

/// Adds every command to `root`, grouped by the first word of its name.
pub fn add_subcommands(mut root: Command) -> Command {
    for definition in COMMANDS {
        let command = definition.create_command();
        let Some((group, _)) = definition.cli_name.split_once(' ') else {
            root = root.subcommand(command);
            continue;
        };
        if root.find_subcommand(group).is_none() {
            root = root.subcommand(create_group(group));
        }
        root = root.mut_subcommand(group, |group| group.subcommand(command));
    }
    root
}

/// Parses the subcommand of `matches`. Returns `None` if it is not in the registry.
pub fn parse_subcommand(matches: &ArgMatches) -> Option<Result<Invocation, clap::Error>> {
    let subcommands: Vec<_> =
        std::iter::successors(matches.subcommand(), |(_, matches)| matches.subcommand()).collect();
    let names = subcommands.iter().map(|&(name, _)| name);
    let definition =
        COMMANDS.iter().find(|definition| definition.cli_name.split(' ').eq(names.clone()))?;
    Some(definition.parse(subcommands.last()?.1))
}

pub fn is_path_argument(argument: &Arg) -> bool {
    argument.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

impl Definition {
    /// Creates the parser of the command's own arguments.
    pub fn create_command(&self) -> Command {
        let name = self.cli_name.rsplit_once(' ').map_or(self.cli_name, |(_, name)| name);
        (self.add_arguments)(Command::new(name))
    }

    pub fn parse(&self, matches: &ArgMatches) -> Result<Invocation, clap::Error> {
        Ok(Invocation {
            name: self.cli_name,
            request: (self.parse_request)(matches)?,
            output: matches.try_get_one::<PathBuf>(OUTPUT_ID).ok().flatten().cloned(),
            options: self.describe_options(matches),
        })
    }

    /// Includes default values, so that naming a default changes nothing. A path is reduced to its
    /// file name, so that a project can be moved.
    fn describe_options(&self, matches: &ArgMatches) -> String {
        let mut description = self.cli_name.to_owned();
        for argument in self.create_command().get_arguments() {
            let id = argument.get_id().as_str();
            for value in matches.get_raw(id).into_iter().flatten() {
                let file_name = Path::new(value).file_name().filter(|_| is_path_argument(argument));
                description += &format!(" {id}={}", file_name.unwrap_or(value).display());
            }
        }
        description
    }
}

const fn define<R: Request + clap::Args + 'static>(
    cli_name: &'static str,
    server_name: &'static str,
) -> Definition {
    Definition {
        cli_name,
        server_name,
        add_arguments: R::augment_args,
        parse_request: |matches| Ok(Box::new(R::from_arg_matches(matches)?)),
    }
}

fn create_group(name: &'static str) -> Command {
    let group = Command::new(name).subcommand_required(true).arg_required_else_help(true);
    match name {
        "model" => group.about("Generate and measure the tests of a model, or convert it"),
        // As in git, `-C` may also come before the subcommand.
        "fault" => <fault::version::VersionOption as clap::Args>::augment_args(group)
            .mut_args(|argument| argument.global(true))
            .about("Seed, list, toggle and apply the faults of a seeded version"),
        "matrix" => group.about("Build a fault matrix, report on it, or filter its faults"),
        "fsm" => group.about("Derive and measure the tests of a state machine, or transform it"),
        _ => unreachable!("the command group `{name}` has no description"),
    }
}
