//! Runs one test in a sandbox, and says what it gave.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::invocation::Invocation;
use super::plan::{Launch, SCRIPTS, SOURCE};
use super::sandbox::Sandbox;
use super::{Digest, Error, Result, digest, process};
use crate::matrix::results::Detection;
use crate::matrix::universe::shell::{self, quoted};
use crate::matrix::universe::{Recipe, Script, Test, Variable};
use crate::text::disk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
    Hang,
    Flood,
}

pub struct Ran {
    pub output: Vec<u8>,
    pub ending: Ending,
    pub time: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// Of its output and its files.
    pub digest: Digest,
    pub ending: Ending,
    pub time: Duration,
}

/// A test that can be run.
pub struct Case<'a> {
    pub index: usize,
    pub test: &'a Test,
    pub recipe: &'a Recipe,
    /// The inputs that it names, unless it may reach any.
    pub inputs: Option<&'a [&'a Path]>,
}

impl Observation {
    pub fn against(&self, original: &Self, compares_status: bool) -> Option<Detection> {
        let is_ending_same = self.ending == original.ending;
        match self.ending {
            Ending::Hang => Some(Detection::Hang),
            Ending::Flood => Some(Detection::Flood),
            Ending::Signal(_) if !is_ending_same => Some(Detection::Crash),
            _ if self.digest != original.digest => Some(Detection::Output),
            _ if is_ending_same => None,
            _ => (compares_status || matches!(original.ending, Ending::Signal(_)))
                .then_some(Detection::Status),
        }
    }
}

impl Sandbox<'_> {
    /// `may_go_on` is asked at intervals, with the time so far.
    pub fn observe(
        &mut self,
        case: &Case<'_>,
        mut may_go_on: impl FnMut(Duration) -> Result<bool>,
    ) -> Result<Observation> {
        let limit = self.plan.max_bytes;
        let mut run = |test| {
            let test = Invocation { max_file_bytes: Some(limit as u64), ..test };
            self.lane.run(test, limit, &mut may_go_on)
        };
        let Ran { output, ending, time } = match self.direct_command(case).map(&mut run) {
            // The shell takes a script without `#!`, and words the failure of anything else.
            None | Some(Err(Error::Scratch(_))) => {
                let ran = run(self.shell_command(case))?;
                Ran { ending: process::seen_through_shell(ran.ending), ..ran }
            }
            Some(ran) => ran?,
        };
        let contents = |(name, path): (String, PathBuf)| {
            // Opening a named pipe would block.
            let size =
                path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| file.len());
            let bytes = size.and_then(|size| disk::read_prefix(&path, size.min(limit as u64)).ok());
            (name, bytes.map(|bytes| self.digest_of(&bytes)))
        };
        let files: Vec<_> = self.compared_files(case).into_iter().map(contents).collect();
        let digest = digest((self.digest_of(&output), files));
        // `-F` moves a file, so the next test does not find it.
        let mut elsewhere = case.recipe.moves.iter().filter(|(from, _)| from.contains('/'));
        elsewhere.try_for_each(|(from, _)| self.discard(&self.path("scripts").join(from)))?;
        self.reset(case.inputs)?;
        Ok(Observation { digest, ending, time })
    }

    /// Whether `sh` finds a mistake in the test's text. It would end alike on every variant.
    pub fn is_unreadable(&self, case: &Case<'_>) -> bool {
        let reading = || Command::new("sh").args(["-nc", &self.shell_text(case)]).output();
        self.direct_command(case).is_none() && reading().is_ok_and(|read| !read.status.success())
    }

    /// The program and its arguments, unless the test needs a shell.
    fn plain_words(&self, case: &Case<'_>) -> Option<Vec<String>> {
        let (recipe, input) = (case.recipe, case.recipe.input.as_deref());
        if case.is_scripted() || recipe.in_background || input.is_some_and(shell::is_expanded) {
            return None;
        }
        let words = shell::plain_words(&self.command_line(recipe))?;
        let sets_a_variable =
            words.first()?.contains('=') && matches!(self.plan.launch, Launch::Command(_));
        let has_own_path = case.test.variables.iter().any(|variable| variable.name == "PATH");
        let is_looked_up = has_own_path && !words[0].contains('/');
        (!sets_a_variable && !is_looked_up).then_some(words)
    }

    fn direct_command(&self, case: &Case<'_>) -> Option<Invocation> {
        let mut command = self.invocation(self.plain_words(case)?, "scripts");
        for variable in case.test.variables.iter() {
            let [value] = shell::plain_words(&variable.value)?.try_into().ok()?;
            command.set(&variable.name, value);
        }
        if let Some(input) = &case.recipe.input {
            command.input = Some(File::open(self.path("inputs").join(input)).ok()?);
        }
        Some(command)
    }

    fn shell_command(&self, case: &Case<'_>) -> Invocation {
        let words = vec!["sh".into(), "-c".into(), self.shell_text(case)];
        let mut command = self.invocation(words, "scripts");
        command.set(SCRIPTS_VARIABLE, self.path(SCRIPTS));
        command
    }

    fn shell_text(&self, case: &Case<'_>) -> String {
        let Case { test, recipe, .. } = case;
        let export = |variable: &Variable| {
            let is_one_word =
                shell::plain_words(&variable.value).is_none_or(|words| words.len() <= 1);
            let value =
                if is_one_word { variable.value.as_str().into() } else { quoted(&variable.value) };
            format!("export {}={value}", variable.name)
        };
        let mut lines: Vec<_> = test
            .variables
            .iter()
            .map(export)
            .chain(recipe.before.iter().map(script_line))
            .collect();

        // `-s` scripts may change the folder, so these places are absolute.
        let place = |folder: &str, name: &str| {
            let inside = format!("{}/{}", quoted(&self.path(folder).to_string_lossy()), word(name));
            if name.starts_with(['/', '$']) { word(name) } else { inside }
        };
        let input = recipe.input.iter().map(|name| format!(" < {}", place("inputs", name)));
        let output = case
            .is_scripted()
            .then(|| format!(" > {} 2>&1", place("outputs", &case.output_name())));
        let redirections: String = input.chain(output).collect();
        let line = self.command_line(recipe);
        // A line may hold a pipeline, whose first command is the one that gets the input.
        lines.push(format!(
            "{{ {line}\n}}{redirections}{}",
            if recipe.in_background { " &" } else { "" }
        ));
        lines.push("faultsmith_status=$? faultsmith_job=$!".into());
        if case.is_scripted() {
            let moves = recipe.moves.iter();
            lines.extend(moves.map(|(from, to)| {
                format!("mv -- {} {} 2> /dev/null", word(from), place("outputs", to))
            }));
        }
        lines.extend(recipe.after.iter().map(script_line));
        lines.push(
            if recipe.in_background { "wait $faultsmith_job" } else { "exit $faultsmith_status" }
                .into(),
        );
        lines.join("\n")
    }

    fn command_line(&self, recipe: &Recipe) -> String {
        let may_change_folder = recipe.before.iter().any(|script| script.is_sourced);
        let source = if may_change_folder { self.path("source") } else { SOURCE.into() };
        format!("{} {}", self.plan.launch.text(&source, recipe.driver.as_deref()), recipe.arguments)
    }

    /// Scripts leave files of their own in `outputs`, so with them only the named ones count.
    fn compared_files(&self, case: &Case<'_>) -> Vec<(String, PathBuf)> {
        let (outputs, moves) = (self.path("outputs"), case.recipe.moves.iter());
        if case.is_scripted() {
            let names = moves.map(|(_, to)| to.clone()).chain([case.output_name()]);
            return names.map(|name| (name.clone(), outputs.join(name))).collect();
        }
        let (mut files, mut waiting) =
            (Vec::new(), disk::list_directory(&outputs).collect::<Vec<_>>());
        while let Some(path) = waiting.pop() {
            waiting.extend(
                (!path.is_symlink()).then(|| disk::list_directory(&path)).into_iter().flatten(),
            );
            files.push((path.strip_prefix(&outputs).unwrap_or(&path).display().to_string(), path));
        }
        files.sort();
        files.extend(moves.map(|(from, to)| (to.clone(), self.path("scripts").join(from))));
        files
    }
}

const SCRIPTS_VARIABLE: &str = "faultsmith_scripts";

impl Case<'_> {
    /// Whether its results must be files in `outputs`, as SIR's scripts expect.
    fn is_scripted(&self) -> bool {
        self.recipe.scripts().next().is_some()
            || self.recipe.moves.iter().any(|(from, _)| shell::is_expanded(from))
    }

    fn output_name(&self) -> String {
        self.recipe.output.clone().unwrap_or_else(|| format!("t{}", self.index + 1))
    }
}

/// A sourced script takes its arguments as variables.
fn script_line(Script { call, is_sourced }: &Script) -> String {
    let (name, arguments) = call.split_once(char::is_whitespace).unwrap_or((call, ""));
    let path = format!("\"${SCRIPTS_VARIABLE}\"/{name}");
    if *is_sourced { format!("{arguments}\n. {path}") } else { format!("{path} {arguments}") }
}

fn word(name: &str) -> String {
    if shell::is_expanded(name) { name.into() } else { quoted(name).into() }
}
