//! The editor features of matrices, universes and shards.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Action, Command, Features, Hint, Hover, Lens, fault_summaries, markdown};
use crate::matrix::layout::MATRIX_NAME;
use crate::matrix::{Label, Labelled, filter, results};
use crate::text::{Location, Position, Span, message_format};
use crate::workspace::{Content, Workspace};

/// A result that can be computed from a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatrixUse {
    #[default]
    Report,
    Html,
    Minimize,
    Prioritize,
}

pub(super) struct MatrixFeatures<'a>(pub Labelled<'a>, pub &'a Workspace);

pub(super) struct UniverseFeatures<'a>(pub &'a Path, pub &'a Workspace);

pub(super) struct ShardFeatures;

pub(super) fn create_run_all_action() -> Action {
    Action::command("Run the fault matrix", Command::RunMatrix(None))
}

impl MatrixFeatures<'_> {
    fn label_at(&self, line: u32) -> Option<Label> {
        self.0.file.labels_on(line..line + 1).first().map(|&(_, label)| label)
    }

    fn describe_column(&self, column: usize) -> String {
        let (name, exposure) = (format!("v{}", column + 1), self.0.exposure(column));
        let figure =
            if self.0.file.problems.is_empty() { format!(", {exposure}") } else { String::new() };
        match &self.0.ids {
            Ok(ids) => format!("`{name}` is the fault {}{figure}", markdown::code(&ids[column])),
            Err(reason) => {
                format!("`{name}`{figure}\n\n{}", markdown::block("text", &reason.to_string()))
            }
        }
    }

    fn describe_test(&self, test: usize) -> String {
        let (matrix, columns) = (&self.0, self.0.matrix().columns());
        let found = (0..columns.len()).filter(|&column| columns[column][test]);
        let found = message_format::join_list(
            found.map(|column| markdown::code(&matrix.column_name(column))),
            "and",
        );
        let found = if found.is_empty() { "no fault" } else { &found };
        let line = matrix.file.test(test).map(|test| markdown::block("sh", &test.text));
        let ignored = matrix.run.and_then(|run| run.ignored_tests.get(&test));
        let note = ignored.map(|&reason| results::ignored_notes(&[(test, reason)].into()).concat());
        let first =
            format!("The {} test finds {found}", message_format::format_ordinal(test as u32 + 1));
        [first].into_iter().chain(line).chain(note).collect::<Vec<_>>().join("\n\n")
    }

    /// Returns the test at `index` in the universe that the matrix is named after, if that still has
    /// it, or else in the matrix.
    fn locate_test(&self, index: usize) -> Option<Location> {
        let (file, test) = (self.0.file, self.0.file.test(index)?);
        let name = file.file.name().strip_prefix(MATRIX_NAME).unwrap_or_default();
        let root =
            |version: Option<&crate::faults::Version>| version.map(|version| version.root.clone());
        let in_universe = self.1.documents().find_map(|document| {
            let Content::Universe(universe) = document.content() else { return None };
            let is_named = name.is_empty() || name.contains(universe.file.name());
            let same =
                universe.tests.get(index).filter(|same| is_named && same.text == test.text)?;
            (root(self.1.find_related_version(&universe.file.path)) == root(self.0.version))
                .then(|| universe.file.at(universe.file.text.content_span(same.line)))
        });
        Some(in_universe.unwrap_or_else(|| file.place(test.line)))
    }
}

impl Features for MatrixFeatures<'_> {
    fn actions(&self, selection: Span) -> Vec<Action> {
        let mut actions = Vec::new();
        if self.0.file.problems.is_empty() {
            let uses = [
                ("Report on this matrix", MatrixUse::Report),
                ("Write this matrix as an HTML page", MatrixUse::Html),
                ("Find a smallest suite", MatrixUse::Minimize),
                ("Prioritize the tests", MatrixUse::Prioritize),
            ];
            actions.extend(uses.map(|(title, to)| Action::command(title, Command::UseMatrix(to))));
            let limit = self.1.settings(&self.0.file.file.path).matrix.exposure_limit();
            let change = filter::apply(&self.0, limit).ok().filter(|change| !change.is_empty());
            let title = format!("Mark and retire the faults that no test or over {limit} find");
            actions.extend(change.map(|_| Action::command(title, Command::FilterMatrix)));
        }
        if self.0.version.is_some() {
            if let Some(Label::Column(column)) = self.label_at(selection.start.line) {
                actions.extend(self.0.id(column as usize).map(super::faults::create_run_action));
            }
            actions.push(create_run_all_action());
        }
        actions
    }

    fn lenses(&self) -> Vec<Lens> {
        let (file, matrix) = (self.0.file, self.0.matrix());
        let found = format!(
            "{} of {} found",
            matrix.exposed().count_ones(..),
            message_format::pluralize(matrix.columns().len(), "fault")
        );
        let lens = Lens {
            span: file.place(file.header_line).span,
            title: format!("{found} · report"),
            command: Some(Command::UseMatrix(MatrixUse::Report)),
        };
        Vec::from_iter(file.problems.is_empty().then_some(lens))
    }

    fn hints_on(&self, lines: Range<u32>) -> Vec<Hint> {
        let file = self.0.file;
        let hint = |&(line, label): &(u32, Label)| {
            let text = match label {
                Label::Column(column) => self.0.id(column as usize)?.to_string(),
                Label::Test(test) => message_format::truncate(&file.test(test as usize)?.text),
            };
            Some(Hint { position: file.place(line).span.end, text })
        };
        file.labels_on(lines).iter().filter_map(hint).collect()
    }

    fn hover(&self, at: Position) -> Option<Hover> {
        let markdown = match self.label_at(at.line)? {
            Label::Column(column) => self.describe_column(column as usize),
            Label::Test(test) => self.describe_test(test as usize),
        };
        Some(Hover { span: self.0.file.place(at.line).span, markdown })
    }

    fn definitions(&self, at: Position) -> Vec<Location> {
        let locate_fault = |column: u32| {
            let id = self.0.id(column as usize)?;
            fault_summaries(self.0.version?).into_iter().find(|fault| fault.id == *id)?.location
        };
        Vec::from_iter(self.label_at(at.line).and_then(|label| match label {
            Label::Column(column) => locate_fault(column),
            Label::Test(test) => self.locate_test(test as usize),
        }))
    }
}

impl Features for UniverseFeatures<'_> {
    fn actions(&self, _: Span) -> Vec<Action> {
        Vec::from_iter(self.1.find_related_version(self.0).map(|_| create_run_all_action()))
    }
}

impl Features for ShardFeatures {
    fn actions(&self, _: Span) -> Vec<Action> {
        vec![Action::command("Merge with the shards beside it", Command::MergeMatrix)]
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, check, check_fix};
    use crate::ide;
    use crate::text::{Span, TextEdit};

    const V1: &str = "versions.alt/versions.seeded/v1";

    /// `F_1` is easy, and `F_2` is unexposed. `$0` goes after the first `cursor`.
    fn subject(cursor: &str) -> String {
        let text = format!(
            "//- {V1}/FaultSeeds.h\n//#define F_1\n//#define F_2\n\
             //- {V1}/FaultSeeds.org\nF_1 1 a.c\nF_2 2 a.c\n\
             //- {V1}/a.c\n#include \"FaultSeeds.h\"\n#ifdef F_1\na();\n#endif\n#ifdef F_2\nb();\n#endif\n\
             //- testplans.alt/v1/a.universe\n\n-P[`x`]\n\
             //- info/v1/fault-matrix.a.universe\n2 listversions\n1 listtests\n-P[`x`]\nunitest0:\nv2:\n0\nv1:\n1\n"
        );
        text.replacen(cursor, &format!("{cursor}$0"), 1)
    }

    fn hints(fixture: &Fixture) -> Vec<String> {
        let features = ide::features(&fixture.workspace, &fixture.cursor().path);
        features.hints_on(0..99).into_iter().map(|hint| hint.text).collect()
    }

    #[test]
    fn labels_name_their_fault_or_test_and_lead_there() {
        for (label, hover, file, line) in [
            ("v2:", "`v2` is the fault `F_2`, found by 0 of 1 test", "a.c", 4),
            ("unitest0", "The 1st test finds `v1 F_1`\n\n```sh\n-P[`x`]\n```", "a.universe", 1),
        ] {
            let fixture = Fixture::new(&subject(label));
            let cursor = fixture.cursor();
            let features = ide::features(&fixture.workspace, &cursor.path);
            assert_eq!(features.hover(cursor.span.start).unwrap().markdown, hover);
            let location = &features.definitions(cursor.span.start)[0];
            assert!(
                location.path.ends_with(file) && location.span.start.line == line,
                "{location:?}"
            );
            assert_eq!(hints(&fixture), ["-P[`x`]", "F_2", "F_1"]);
        }
    }

    #[test]
    fn a_header_that_no_longer_fits_names_no_column() {
        let mut fixture = Fixture::new(&subject("v2:"));
        let changed =
            fixture.edit(&format!("{V1}/FaultSeeds.h"), &TextEdit::replace(Span::lines(0..1), ""));
        assert!(changed.contains(&fixture.cursor().path));
        assert_eq!(fixture.codes(), ["unmapped-columns"]);
        assert_eq!(hints(&fixture), ["-P[`x`]"]);
    }

    #[test]
    fn saved_columns_outlast_a_reordered_header() {
        check(
            r#"
//- FaultSeeds.h
//#define F_1
//#define F_2
//- a.c
#include "FaultSeeds.h"
#ifdef F_1
       ^^^ unexposed-fault: `F_1` is found by 0 of 1 test in fault-matrix; add a test and rerun this fault, or else mark it `N-EXP`
a();
#endif
#ifdef F_2
       ^^^ easy-fault: `F_2` is found by 1 of 1 test in fault-matrix, which is over 20%
b();
#endif
//- fault-matrix
2 listversions
1 listtests
unitest0:
v1: 1
v2: 0
//- fault-matrix.columns.json
{"format": 1, "columns": ["F_2", "F_1"]}
"#,
        );
    }

    #[test]
    fn a_fault_shows_its_exposure_and_offers_a_rerun_before_the_mark() {
        let fixture = Fixture::new(&subject("#ifdef F_2"));
        let lenses = ide::features(&fixture.workspace, &fixture.cursor().path).lenses();
        assert_eq!(lenses[0].title, "F_1 · order 1 · off · found by 1 of 1 test · switch on");
        assert!(
            lenses.iter().zip(hints(&fixture)).all(|(lens, hint)| lens.title.starts_with(&hint))
        );
        let actions = ide::actions(&fixture.workspace, &fixture.cursor());
        let titles = [&*actions[0].title, &actions[1].title];
        assert_eq!(titles, ["Add a test and rerun this fault", "Mark `F_2` as N-EXP"]);
    }

    #[test]
    fn the_filter_is_an_action() {
        check_fix(
            "Mark and retire the faults that no test or over 20% find",
            &subject("v2:"),
            &format!(
                "//- {V1}/FaultSeeds.h\n//- {V1}/FaultSeeds.org\nF_1 1 a.c easy\nF_2 2 a.c N-EXP\n"
            ),
        );
    }
}
