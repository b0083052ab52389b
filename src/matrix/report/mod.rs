//! What a matrix says of its faults and tests.

mod html;

use indexmap::IndexMap;
use serde::Serialize;

use super::results::{self, Detections, Ignored};
use super::{Labelled, Percent, Verdict, filter};
use crate::faults::FaultId;
use crate::text::message_format;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Csv,
    Html,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    #[serde(skip)]
    labelled: &'a Labelled<'a>,
    tests: usize,
    faults: Vec<Row<'a>>,
    max_exposure: Percent,
    /// The columns that the filter keeps.
    kept: Vec<usize>,
    /// Groups of columns that exactly the same tests find.
    indistinguishable: Vec<Vec<usize>>,
    /// The tests that find nothing.
    idle_tests: Vec<usize>,
    ignored_tests: std::collections::BTreeMap<usize, Ignored>,
    not_built: Vec<FaultId>,
    unmapped: Option<String>,
    outdated: Vec<&'a FaultId>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    /// From 1.
    column: usize,
    id: Option<&'a FaultId>,
    detected_by: usize,
    percent: f64,
    verdict: Verdict,
    /// Known only of a matrix that a run wrote.
    detections: Option<&'a Detections>,
}

impl<'a> Report<'a> {
    pub fn new(labelled: &'a Labelled<'a>, limit: Percent) -> Self {
        let (matrix, run) = (labelled.matrix(), labelled.run);
        let row = |index| {
            let exposure = labelled.exposure(index);
            Row {
                column: index + 1,
                id: labelled.id(index),
                detected_by: exposure.found_by,
                percent: exposure.percent(),
                verdict: exposure.verdict(limit),
                detections: run.and_then(|run| run.detections.get(index)),
            }
        };
        let faults: Vec<_> = (0..matrix.columns().len()).map(row).collect();
        let mut alike: IndexMap<_, Vec<_>> = IndexMap::new();
        for (column, tests) in (1..).zip(matrix.columns()).filter(|(_, tests)| !tests.is_clear()) {
            alike.entry(tests).or_default().push(column);
        }
        let counts = |test| run.is_none_or(|run| !run.ignored_tests.contains_key(&test));
        let is_idle =
            |&test: &usize| counts(test) && matrix.columns().iter().all(|tests| !tests[test]);
        Self {
            labelled,
            tests: matrix.test_count(),
            max_exposure: limit,
            kept: faults
                .iter()
                .filter(|row| row.verdict == Verdict::Kept)
                .map(|row| row.column)
                .collect(),
            faults,
            indistinguishable: alike.into_values().filter(|group| group.len() > 1).collect(),
            idle_tests: (0..matrix.test_count()).filter(is_idle).collect(),
            ignored_tests: run.map_or_default(|run| run.ignored_tests.clone()),
            not_built: run.map_or_default(|run| run.not_built.clone()),
            unmapped: labelled.ids.as_ref().err().map(ToString::to_string),
            outdated: labelled.outdated.iter().copied().collect(),
        }
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Human => self.text(),
            Format::Json => {
                serde_json::to_string_pretty(self).expect("the keys are numbers and names") + "\n"
            }
            Format::Csv => self.csv().expect("writing to memory succeeds"),
            Format::Html => html::page(self),
        }
    }

    pub fn summary(&self) -> String {
        format!(
            "{} and {}",
            message_format::pluralize(self.faults.len(), "fault"),
            message_format::pluralize(self.tests, "test")
        )
    }

    pub fn filter_summary(&self) -> String {
        filter::summary(self.kept.len(), self.faults.len(), self.max_exposure)
    }

    /// A line for each fault, with the filter's verdict.
    pub fn table(&self) -> String {
        let names: Vec<_> = self.faults.iter().map(|row| self.name(row.column)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
        let (tests, digits) = (self.tests, self.tests.to_string().len());
        let line = |(row, name): (&Row<'_>, &String)| {
            let (found, percent, verdict) = (row.detected_by, row.percent, row.verdict.name());
            let kinds = row.kinds();
            let line = format!(
                "{name:<width$}  {found:>digits$} of {tests}  {percent:5.1}%  {verdict:<9}  {kinds}"
            );
            format!("{}\n", line.trim_end())
        };
        self.faults.iter().zip(&names).map(line).collect()
    }

    fn text(&self) -> String {
        let alike =
            self.alike_names().map(|names| format!("No test tells these apart: {names}.\n"));
        let idle = match self.idle_tests.len() {
            0 => "Every test finds a fault.".into(),
            count => {
                format!("Tests that find nothing ({count}): unitest {}.", ranges(&self.idle_tests))
            }
        };
        let notes: String = self.notes().into_iter().map(|note| note + "\n").collect();
        format!("{}\n{}{idle}\n{notes}", self.table(), alike.collect::<String>())
    }

    /// A row for each fault, and one for each test that finds nothing.
    fn csv(&self) -> csv::Result<String> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record([
            "kind",
            "number",
            "id",
            "detectedBy",
            "percent",
            "verdict",
            "sameAs",
        ])?;
        for row in &self.faults {
            let group = self.indistinguishable.iter().find(|group| group.contains(&row.column));
            let others = group.into_iter().flatten().filter(|&&other| other != row.column);
            let others: Vec<_> = others.map(|other| format!("v{other}")).collect();
            let (id, percent) = (row.id.map(|id| inert(id)), format!("{:.2}", row.percent));
            writer.serialize((
                "fault",
                row.column,
                id,
                row.detected_by,
                percent,
                row.verdict,
                others.join(" "),
            ))?;
        }
        for test in &self.idle_tests {
            writer.serialize(("test", test, format!("unitest{test}"), "", "", "idle", ""))?;
        }
        writer.flush()?;
        Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
    }

    fn name(&self, column: usize) -> String {
        self.labelled.column_name(column - 1)
    }

    fn alike_names(&self) -> impl Iterator<Item = String> {
        let names =
            |group: &Vec<usize>| group.iter().map(|&column| self.name(column)).collect::<Vec<_>>();
        self.indistinguishable.iter().map(move |group| names(group).join(", "))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = results::ignored_notes(&self.ignored_tests);
        notes.extend(
            self.not_built.iter().map(|id| format!("{id} does not build, and has no column.")),
        );
        notes.extend(self.labelled.caveats().map(|caveat| format!("Note: {caveat}.")));
        notes
    }
}

impl Row<'_> {
    /// Such as `output 3, crash 1`.
    fn kinds(&self) -> String {
        let kinds = self.detections.into_iter().flatten();
        let kinds = kinds.map(|(kind, tests)| format!("{} {}", kind.name(), tests.len()));
        kinds.collect::<Vec<_>>().join(", ")
    }
}

/// `0-3, 7`.
fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// A cell that no spreadsheet takes for a formula.
fn inert(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::matrix::saved::Saved;
    use crate::matrix::{Matrix, MatrixFile};
    use crate::text::TextFile;

    fn render(matrix: &Matrix, format: Format) -> String {
        let listing = "<script>\n".repeat(matrix.test_count());
        let file = MatrixFile::new(TextFile::new("/<script>", &matrix.to_sir(&listing)));
        let ids = ["F_1", "=1+<script>", "F_3", "F_4"].map(FaultId::from);
        let saved = Ok(Saved::new(Some(ids.into()), None));
        Report::new(&Labelled::new(&file, Some(&saved), None), Percent::default()).render(format)
    }

    #[test]
    fn text_and_csv_say_the_same() {
        let matrix = Matrix::of_rows("1110 0010 0000 0000 0000");
        expect![[r#"
            v1 F_1          1 of 5   20.0%  kept
            v2 =1+<script>  1 of 5   20.0%  kept
            v3 F_3          2 of 5   40.0%  easy
            v4 F_4          0 of 5    0.0%  unexposed

            No test tells these apart: v1 F_1, v2 =1+<script>.
            Tests that find nothing (3): unitest 2-4.
        "#]]
        .assert_eq(&render(&matrix, Format::Human));
        expect![[r#"
            kind,number,id,detectedBy,percent,verdict,sameAs
            fault,1,F_1,1,20.00,kept,v2
            fault,2,'=1+<script>,1,20.00,kept,v1
            fault,3,F_3,2,40.00,easy,
            fault,4,F_4,0,0.00,unexposed,
            test,2,unitest2,,,idle,
            test,3,unitest3,,,idle,
            test,4,unitest4,,,idle,
        "#]]
        .assert_eq(&render(&matrix, Format::Csv));
    }

    #[test]
    fn the_page_keeps_text_as_text_and_shows_one_detection_in_5000() {
        assert!(!render(&Matrix::of_rows("1100 0000"), Format::Html).contains("<script"));
        let mut matrix = Matrix::new(5000, 4);
        matrix.set(4321, 0);
        let page = render(&matrix, Format::Html);
        assert_eq!(page.matches("<rect").count(), 1);
        assert!(page.contains("1 of unitest4300 to unitest4349"), "{page}");
    }
}
