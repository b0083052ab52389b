//! This module offers test generation for a model, and counts the pairs that its `[Test Set]`
//! covers.

use std::time::{Duration, Instant};

use crate::acts::Model;
use crate::acts::covering::{self, Strength};
use crate::ide::{Action, Command, Features, Lens};
use crate::task::Task;
use crate::text::{Span, message_format};

/// An editor requests lenses after every edit, so the counts are omitted if they take longer.
const COVERAGE_TIMEOUT: Duration = Duration::from_millis(200);
const MAX_COUNTED_LINES: u32 = 5_000;

/// An XML model offers test generation, but no editing features.
pub(in crate::ide) struct XmlFile;

impl Features for XmlFile {
    fn actions(&self, _: Span) -> Vec<Action> {
        create_actions()
    }
}

pub(super) fn create_actions() -> Vec<Action> {
    let triples = Strength::try_from(3).expect("3 is a valid strength");
    vec![
        Action::command(
            "Generate tests: every pair",
            Command::GenerateTests(Some(Strength::default())),
        ),
        Action::command("Generate tests: every triple", Command::GenerateTests(Some(triples))),
        Action::command("Generate tests: base choice", Command::GenerateTests(None)),
    ]
}

pub(super) fn compute_lens(model: &Model) -> Lens {
    Lens {
        span: model.file().text.content_span(0),
        title: format_coverage_title(model).unwrap_or_else(|| "Generate tests".into()),
        command: Some(Command::GenerateTests(Some(Strength::default()))),
    }
}

/// Returns a title with the pair counts of `model`, or `None` if it is invalid or too large.
fn format_coverage_title(model: &Model) -> Option<String> {
    if model.file().text.line_count() > MAX_COUNTED_LINES {
        return None;
    }
    let task = Task::default().until(Instant::now() + COVERAGE_TIMEOUT);
    let coverage = covering::measure_test_set(model, &task).ok()?;
    let pairs = &coverage.tuples[0];
    let mut title = message_format::pluralize(pairs.valid(), &pairs.noun());
    if coverage.tests > 0 {
        title += &format!(", {} in the test set", pairs.covered);
    }
    Some(title + " · generate tests")
}
