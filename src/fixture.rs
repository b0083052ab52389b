//! The one format that unit tests are written in.
//!
//! `//- name` starts a file, and `$0` marks the cursor. A line of carets is not part of its file:
//! it marks a diagnostic on the line above, as `^^^ code: message`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

use crate::diagnostic::Diagnostic;
use crate::faults::Version;
use crate::faults::edit::{self, Seed};
use crate::ide::{self, Command, Effect};
use crate::matrix::filter;
use crate::task::Task;
use crate::text::{Change, ColumnUnit, FilePath, Location, Position, Span, TextEdit, TextFile};
use crate::workspace::{Document, Workspace, seeding};

const ROOT: &str = "/fixture";

pub struct Fixture {
    pub workspace: Workspace,
    cursors: Vec<Location>,
}

/// Asserts that the files have exactly the diagnostics that their carets mark.
#[track_caller]
pub fn check(fixture: &str) {
    Fixture::new(fixture).assert_marked(fixture);
}

/// As [`check`], with what a keystroke gets before the slow rules have run.
#[track_caller]
pub fn check_quick(fixture: &str) {
    let mut parsed = Fixture::new(fixture);
    for name in parsed.names() {
        let file = parsed.file(&name).clone();
        parsed.workspace.remove(&file.path);
        parsed.workspace.insert(Document::new(file));
    }
    parsed.workspace.propagate_changes();
    parsed.assert_marked(fixture);
}

/// Applies the action with this title at the cursor, and asserts that the files of `after` result.
#[track_caller]
pub fn check_fix(title: &str, before: &str, after: &str) {
    let mut fixture = Fixture::new(before);
    let actions = ide::list_invoked_actions(&fixture.workspace, &fixture.cursor());
    let titles: Vec<_> = actions.iter().map(|action| &action.title).collect();
    let change =
        match actions.iter().find(|action| action.title == title).map(|action| &action.effect) {
            Some(Effect::Change(change)) => change.clone(),
            Some(Effect::Command(command)) => fixture.compute_change(command),
            None => panic!("no action named {title:?} among {titles:#?}"),
        };
    fixture.apply(&change);
    fixture.assert_files(after);
}

/// Property tests run the same cases every time.
pub fn seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

impl Fixture {
    pub fn new(fixture: &str) -> Self {
        let (mut texts, mut cursors) = (Vec::new(), Vec::new());
        for (name, body) in files(fixture) {
            let mut text = String::new();
            let lines =
                body.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('^'));
            for (number, line) in (0..).zip(lines) {
                for (earlier, (column, _)) in line.match_indices("$0").enumerate() {
                    let position = Position::new(number, (column - 2 * earlier) as u32);
                    cursors.push(Location {
                        path: Self::path(name).into(),
                        span: Span::empty(position),
                    });
                }
                text += &line.replace("$0", "");
            }
            texts.push((name, text));
        }
        Self {
            cursors,
            ..Self::from_files(texts.iter().map(|(name, text)| (*name, text.as_str())))
        }
    }

    /// For texts that the format cannot hold, such as one without a final newline.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut fixture = Self { workspace: Workspace::default(), cursors: Vec::new() };
        for (name, text) in files {
            fixture.workspace.insert(Document::new(TextFile::new(Self::path(name), text)));
        }
        fixture.propagate_changes();
        fixture
    }

    pub fn path(name: &str) -> PathBuf {
        Path::new(ROOT).join(name)
    }

    /// The cursor, or the selection between two.
    pub fn cursor(&self) -> Location {
        let (first, last) = (&self.cursors[0], &self.cursors[self.cursors.len() - 1]);
        Location { path: first.path.clone(), span: Span::new(first.span.start, last.span.end) }
    }

    pub fn names(&self) -> Vec<String> {
        let paths =
            self.workspace.documents_under(Path::new(ROOT)).map(|document| &document.file().path);
        paths.map(|path| path.strip_prefix(ROOT).unwrap().display().to_string()).collect()
    }

    #[track_caller]
    pub fn file(&self, name: &str) -> &TextFile {
        self.workspace
            .file(&Self::path(name))
            .unwrap_or_else(|| panic!("no {name} in {:?}", self.names()))
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        self.file(name).text.to_string()
    }

    pub fn version(&self) -> &Version {
        self.workspace.versions().next().unwrap()
    }

    pub fn diagnostics_of(&self, name: &str) -> Vec<Diagnostic> {
        self.workspace.diagnostics(&Self::path(name))
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.names().iter().flat_map(|name| self.diagnostics_of(name)).collect()
    }

    pub fn codes(&self) -> Vec<&'static str> {
        self.diagnostics().iter().map(|diagnostic| diagnostic.rule.code).collect()
    }

    /// Returns the files whose diagnostics the workspace says may have changed.
    pub fn edit(&mut self, name: &str, edit: &TextEdit) -> BTreeSet<FilePath> {
        self.workspace.edit(&Self::path(name), edit);
        self.propagate_changes()
    }

    pub fn apply(&mut self, change: &Change) {
        for (path, change) in &change.files {
            match change.result() {
                Some(text) => {
                    self.workspace.insert(Document::new(TextFile { path: path.clone(), text }));
                }
                None => self.workspace.remove(path),
            }
        }
        self.propagate_changes();
    }

    #[track_caller]
    pub fn assert_files(&self, expected: &str) {
        for (name, text) in files(expected) {
            let actual = self.text(name);
            assert!(actual == text, "in {name}, expected:\n{text}\nactual:\n{actual}");
        }
    }

    /// Returns the change that `command` makes at the cursor, without the disk that a command reads.
    fn compute_change(&self, command: &Command) -> Change {
        let path = &*self.cursor().path;
        let settings = self.workspace.settings(path);
        match command {
            Command::RemoveFault(id) => edit::remove(self.version(), id).unwrap(),
            Command::SeedFault(Span { start, end }) => {
                let root = seeding::choose_version_root(self.workspace.file(path).unwrap());
                let lines = start.line..end.line + u32::from(end.column > 0);
                let seed = Seed { path, lines, initials: settings.initials.as_deref(), kind: None };
                edit::seed(&self.workspace.get_seeding_version(path, root), &seed).unwrap().change
            }
            Command::FilterMatrix => {
                let matrix = self.workspace.matrix(path).unwrap();
                filter::apply(&matrix, settings.matrix.exposure_limit()).unwrap()
            }
            _ => panic!("{command:?} is not an edit"),
        }
    }

    #[track_caller]
    fn assert_marked(&self, fixture: &str) {
        let actual: String = files(fixture).map(|(name, _)| self.annotated(name)).collect();
        let [actual, expected] =
            [&actual, fixture.trim_start_matches('\n')].map(|text| text.replace('\r', ""));
        assert!(actual == expected, "expected:\n{expected}\nactual:\n{actual}");
    }

    fn propagate_changes(&mut self) -> BTreeSet<FilePath> {
        let changed = self.workspace.propagate_changes().files;
        self.workspace.analyse_all(&Task::default()).unwrap();
        changed
    }

    fn annotated(&self, name: &str) -> String {
        let (text, diagnostics) = (&self.file(name).text, self.diagnostics_of(name));
        let mut annotated = format!("//- {name}\n");
        for (number, line) in (0..text.line_count() - 1).zip(text.lines_from(0)) {
            writeln!(annotated, "{line}").unwrap();
            for diagnostic in diagnostics.iter().filter(|d| d.location.span.start.line == number) {
                let Span { start, end } = diagnostic.location.span;
                let end = end.min(Position::new(number, line.len() as u32));
                let [start, end] =
                    [start, end].map(|at| text.column_in(at, ColumnUnit::Character) as usize);
                let carets = " ".repeat(start) + &"^".repeat((end - start).max(1));
                writeln!(annotated, "{carets} {}: {}", diagnostic.rule.code, diagnostic.message)
                    .unwrap();
            }
        }
        annotated
    }
}

fn files(fixture: &str) -> impl Iterator<Item = (&str, &str)> {
    fixture.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap())
}
