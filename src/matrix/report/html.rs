//! One page with no scripts and nothing to fetch.

use fixedbitset::FixedBitSet;
use html_escape::encode_text as escaped;

use super::{Report, Row, ranges};
use crate::matrix::suite::test_name;
use crate::text::message_format;

/// Past this, neighbouring tests share a cell, so that each cell stays wide enough to see.
const MAX_CELLS_IN_A_ROW: usize = 100;
const TICKS: usize = 5;
/// One detection among many tests must still stand out from none.
const FAINTEST: f64 = 0.3;

pub(super) fn page(report: &Report<'_>) -> String {
    let title = escaped(report.labelled.file.file.name());
    let per_cell = report.tests.div_ceil(MAX_CELLS_IN_A_ROW).max(1);
    let legend = match per_cell {
        1 => "Each cell is a test, and is filled if that finds the fault.".into(),
        _ => format!(
            "Each cell is {per_cell} tests in a row. It is empty if none finds the fault, and \
             stronger the more do."
        ),
    };
    let rows: String = report.faults.iter().map(|fault| row(report, fault, per_cell)).collect();
    let notes: String = report
        .notes()
        .iter()
        .map(|note| format!("<p class=note>{}</p>\n", escaped(note)))
        .collect();
    let alike: String =
        report.alike_names().map(|names| format!("<li>{}</li>\n", escaped(&names))).collect();
    let alike =
        if alike.is_empty() { "<p>None.</p>".into() } else { format!("<ul>\n{alike}</ul>") };
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
<h1>{title}</h1>
<p>{summary}. {filter}.</p>
{notes}<h2>Exposure</h2>
<p>{legend}</p>
<table>
<thead><tr><th>Fault<th class=number>Tests<th class=number>Share<th>Filter<th class=map>{axis}</thead>
{rows}</table>
<h2>Faults that no test tells apart</h2>
{alike}
<h2>Tests that find nothing</h2>
{idle}
</html>
"#,
        style = include_str!("style.css"),
        summary = report.summary(),
        filter = report.filter_summary(),
        axis = axis(report.tests, per_cell),
        idle = idle(report),
    )
}

fn axis(tests: usize, per_cell: usize) -> String {
    let starts = (0..tests).step_by(per_cell * tests.div_ceil(per_cell).div_ceil(TICKS).max(1));
    let tick = |test| {
        format!("<span style=\"left:{:.2}%\">{test}</span>", 100.0 * test as f64 / tests as f64)
    };
    format!("Test<div class=axis>{}</div>", starts.map(tick).collect::<String>())
}

fn row(report: &Report<'_>, fault: &Row<'_>, per_cell: usize) -> String {
    let (finders, tests) = (&report.labelled.matrix().columns()[fault.column - 1], report.tests);
    let cells = (0..tests)
        .step_by(per_cell)
        .filter_map(|first| cell(report, finders, first..tests.min(first + per_cell)));
    format!(
        "<tr><th>{name}<td class=number title=\"{kinds}\">{found}<td class=number>{percent:.1}%\
         <td class={verdict}>{verdict}<td class=map>\
         <svg viewBox=\"0 0 {tests} 1\" preserveAspectRatio=\"none\">{cells}</svg>\n",
        name = escaped(&report.name(fault.column)),
        kinds = fault.kinds(),
        found = fault.detected_by,
        percent = fault.percent,
        verdict = fault.verdict.name(),
        cells = cells.collect::<String>(),
    )
}

fn cell(
    report: &Report<'_>,
    finders: &FixedBitSet,
    tests: std::ops::Range<usize>,
) -> Option<String> {
    let found = Some(finders.count_ones(tests.clone())).filter(|&found| found > 0)?;
    let (first, width) = (tests.start, tests.len());
    let title = match width {
        1 => test_name(report.labelled.file, first),
        _ => format!("{found} of unitest{first} to unitest{}", tests.end - 1),
    };
    let opacity = FAINTEST + (1.0 - FAINTEST) * found as f64 / width as f64;
    Some(format!(
        "<rect x=\"{first}\" width=\"{width}\" height=\"1\" opacity=\"{opacity:.2}\"><title>{}</title></rect>",
        escaped(&title)
    ))
}

fn idle(report: &Report<'_>) -> String {
    let tests = &report.idle_tests;
    if tests.is_empty() {
        return "<p>None.</p>".into();
    }
    let lines: String =
        tests.iter().map(|&test| test_name(report.labelled.file, test) + "\n").collect();
    format!(
        "<details><summary>{}</summary>\n<p>unitest {}</p>\n<pre>{}</pre></details>",
        message_format::pluralize(tests.len(), "test"),
        ranges(tests),
        escaped(&lines)
    )
}
