//! A universe has a test on each line: shell text to put after the program's name, or the options
//! of SIR's script generator, mts.

mod mts;
pub mod shell;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::text::{LineChange, Text, TextFile, file_name, has_extension, is_whitespace};

#[derive(Clone, Debug)]
pub struct Universe {
    pub file: TextFile,
    pub tests: Vec<Test>,
    lines: Range<u32>,
    variables: Arc<[Variable]>,
    variable_lines: Vec<u32>,
    /// How many tests look like mts's options.
    mts_count: usize,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub line: u32,
    pub text: String,
    pub variables: Variables,
    /// Or why it cannot be run. It keeps its number either way.
    pub recipe: Result<Box<Recipe>, String>,
}

/// What the lines above a test have set, in order: the start of a list that all tests share.
#[derive(Clone, Debug)]
pub struct Variables {
    all: Arc<[Variable]>,
    count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: String,
    /// Shell text.
    pub value: String,
}

/// How to run a test, and what to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// Shell text.
    pub arguments: String,
    /// A file in `inputs`.
    pub input: Option<String>,
    /// The file in `outputs` that scripts find the output in.
    pub output: Option<String>,
    /// Files that the test writes, and their names in `outputs`.
    pub moves: Vec<(String, String)>,
    pub before: Vec<Script>,
    pub after: Vec<Script>,
    /// Runs in place of the program.
    pub driver: Option<String>,
    pub in_background: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Script {
    /// Its name and arguments, as shell text.
    pub call: String,
    /// Whether it runs in the test's own shell.
    pub is_sourced: bool,
}

impl Universe {
    pub fn is_path(path: &Path) -> bool {
        let name = file_name(path).to_lowercase();
        let is_named = name == "universe" || name.split('.').skip(1).any(|part| part == "universe");
        is_named && !name.starts_with(super::layout::MATRIX_NAME)
    }

    pub fn new(file: TextFile) -> Self {
        let lines = 0..file.text.line_count();
        Self::of_lines(file, lines)
    }

    pub(super) fn of_lines(file: TextFile, lines: Range<u32>) -> Self {
        let Written { tests, variables, mts_count } = Written::on(&file.text, lines.clone());
        let (variable_lines, variables): (_, Vec<_>) = variables.into_iter().unzip();
        let variables = variables.into();
        let mut universe =
            Self { file, tests: Vec::new(), lines, variables, variable_lines, mts_count };
        universe.tests = universe.parse(tests.len(), tests);
        universe
    }

    /// Follows one edit of a whole file, which gave `text`. Only the touched lines are parsed again,
    /// unless they set variables or change how the others are read.
    pub fn update(&mut self, text: Text, change: LineChange) {
        let (old_lines, new) = (change.old_lines(), Written::on(&text, change.new_lines()));
        let before = |line| self.tests.partition_point(|test| test.line < line);
        let old = before(old_lines.start)..before(old_lines.end);
        let (was_mts, count) =
            (self.is_mts(self.tests.len()), self.tests.len() - old.len() + new.tests.len());
        self.mts_count += new.mts_count;
        self.mts_count -=
            self.tests[old.clone()].iter().filter(|test| mts::looks_like(&test.text)).count();
        (self.lines, self.file.text) = (0..text.line_count(), text);

        let sets_variables = !new.variables.is_empty()
            || self.variable_lines.iter().any(|line| old_lines.contains(line));
        if sets_variables || self.is_mts(count) != was_mts {
            *self = Self::new(self.file.clone());
            return;
        }
        if change.inserted != change.removed {
            let tests = self.tests[old.end..].iter_mut().map(|test| &mut test.line);
            let variables = self.variable_lines.iter_mut().filter(|line| **line >= old_lines.end);
            tests.chain(variables).for_each(|line| *line = change.moved(*line));
        }
        let parsed = self.parse(count, new.tests);
        self.tests.splice(old, parsed);
    }

    /// One line cannot tell: `-F [a-z]` is also something to say to grep.
    fn is_mts(&self, test_count: usize) -> bool {
        2 * self.mts_count >= test_count
    }

    fn parse(&self, test_count: usize, written: Vec<(u32, String)>) -> Vec<Test> {
        let (is_mts, quotes_all) =
            (self.is_mts(test_count), has_extension(&self.file.path, &["esc"]));
        let tests = written.into_iter().map(|(line, text)| {
            let recipe = if is_mts { mts::parse(&text, quotes_all) } else { Ok(raw(&text)) };
            let count = self.variable_lines.partition_point(|&set| set < line);
            let variables = Variables { all: self.variables.clone(), count };
            Test { line, text, variables, recipe: recipe.and_then(Recipe::checked).map(Box::new) }
        });
        tests.collect()
    }

    /// The lines that are not blank, as a matrix quotes them.
    pub fn listing(&self) -> String {
        let lines = self.file.text.lines_from(self.lines.start).take(self.lines.len());
        let filled = lines.filter(|line| !line.chars().all(is_whitespace));
        filled.map(|line| format!("{}\n", line.trim_start_matches('\u{feff}'))).collect()
    }
}

/// What some lines hold, each with its number.
#[derive(Default)]
struct Written {
    tests: Vec<(u32, String)>,
    variables: Vec<(u32, Variable)>,
    mts_count: usize,
}

impl Written {
    fn on(text: &Text, lines: Range<u32>) -> Self {
        let mut written = Self::default();
        for (line, text) in lines.clone().zip(text.lines_from(lines.start)) {
            let text = text.trim_matches(is_whitespace);
            if let Some(variable) = Variable::parse(text) {
                written.variables.push((line, variable));
            } else if !text.is_empty() && !text.starts_with('#') {
                written.mts_count += usize::from(mts::looks_like(text));
                written.tests.push((line, text.to_owned()));
            }
        }
        written
    }
}

impl std::ops::Deref for Variables {
    type Target = [Variable];

    fn deref(&self) -> &[Variable] {
        &self.all[..self.count]
    }
}

impl Variable {
    fn parse(line: &str) -> Option<Self> {
        let (name, value) =
            match line.strip_prefix("setenv").filter(|rest| rest.starts_with(is_whitespace)) {
                Some(rest) => {
                    rest.trim_start().split_once(is_whitespace).unwrap_or((rest.trim_start(), ""))
                }
                None => line.split_once('=').filter(|(name, _)| *name == "CLASSPATH")?,
            };
        shell::is_name(name).then(|| Self { name: name.into(), value: value.trim().into() })
    }

    pub fn line(&self) -> String {
        match &*self.name {
            "CLASSPATH" => format!("CLASSPATH={}\n", self.value),
            name => format!("setenv {name} {}\n", self.value),
        }
    }
}

impl Recipe {
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.before.iter().chain(&self.after)
    }

    fn checked(self) -> Result<Self, String> {
        if self.arguments.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            return Err(
                "its arguments are not UTF-8 text; write other bytes as in `\"$(printf '\\351')\"`"
                    .into(),
            );
        }
        let calls = self.scripts().map(|script| &script.call);
        calls.chain([&self.arguments]).try_for_each(|text| shell::check(text))?;
        Ok(self)
    }
}

/// A file after `<` is in `inputs`.
fn raw(line: &str) -> Recipe {
    let (arguments, input) = shell::split_off_input(line);
    Recipe { arguments, input, ..Recipe::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recipes(name: &str, text: &str) -> Vec<Recipe> {
        let tests = Universe::new(TextFile::new(name, text)).tests;
        tests.into_iter().map(|test| *test.recipe.unwrap()).collect()
    }

    #[test]
    fn options_come_in_any_order() {
        let line =
            r"-C [t1] -F[a|b] -B -P ['[a\]' \n] -I[in] -s[up k=v] -X[down 1] -O[out] -D[main]";
        let script = |call: &str, is_sourced| vec![Script { call: call.into(), is_sourced }];
        let expected = Recipe {
            arguments: r"'[a]' \n".into(),
            input: Some("in".into()),
            output: Some("out".into()),
            moves: vec![("a".into(), "b".into())],
            before: script("up k=v", true),
            after: script("down 1", false),
            driver: Some("main".into()),
            in_background: true,
        };
        assert_eq!(recipes("universe", line), [expected]);
        assert_eq!(recipes("a.universe.esc", r"-P[\[\\n\]]")[0].arguments, r"[\n]");
    }

    #[test]
    fn raw_lines_stay_raw_though_one_looks_like_an_option() {
        let recipes = recipes("universe", "-F [a-z]\n-c '<' < in.txt -v\nx=1\n");
        let read: Vec<_> = recipes.iter().map(|r| (&*r.arguments, r.input.as_deref())).collect();
        assert_eq!(read, [("-F [a-z]", None), ("-c '<'  -v", Some("in.txt")), ("x=1", None)]);
    }

    #[test]
    fn variables_blank_lines_and_comments_are_no_tests() {
        let text = "\u{feff}CLASSPATH=.\r\n\r\n# Dates\r\n-P[a]\r\nsetenv TZ UTC\r\n-P[b]";
        let tests = Universe::new(TextFile::new("universe", text)).tests;
        let read: Vec<_> = tests.iter().map(|test| (test.line, test.variables.len())).collect();
        assert_eq!(read, [(3, 1), (5, 2)]);
    }
}
