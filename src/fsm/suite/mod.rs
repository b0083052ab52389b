//! A derived suite, and how it is written.

mod read;

use std::borrow::Cow;

pub use read::WrittenSuite;
use serde::Serialize;

use super::derive::Method;
use super::sequences::{self, Test};
use super::{Machine, Subject};
use crate::text::message_format;

const TEXT_TITLE: &str = "# Faultsmith suite, format ";
const TEXT_VERSION: u32 = 1;

pub struct Suite<'a> {
    pub subject: &'a Subject,
    pub method: Method,
    pub guarantee: String,
    /// Not if a budget ran out, and then there is no guarantee.
    pub is_proved: bool,
    /// What limits the guarantee.
    pub remarks: Vec<String>,
    /// The single faults that no test can find.
    pub masked: Vec<String>,
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SuiteFormat {
    /// A test on each line, as `input/output` steps
    #[default]
    Text,
    Json,
    /// A step on each row
    Csv,
}

impl Suite<'_> {
    pub fn summary(&self) -> String {
        size(&self.tests)
    }

    pub fn masked_summary(&self) -> Option<String> {
        let faults = message_format::pluralize(self.masked.len(), "single fault");
        (!self.masked.is_empty())
            .then(|| format!("no test can find {faults}, which the text and JSON formats list"))
    }

    pub fn render(&self, format: SuiteFormat) -> String {
        match format {
            SuiteFormat::Text => self.text(),
            SuiteFormat::Json => self.json(),
            SuiteFormat::Csv => self.csv(),
        }
    }

    /// Each input of a test, with the output that it must give.
    fn steps<'a>(&'a self, test: &'a Test) -> impl Iterator<Item = (&'a str, &'a str)> {
        let machine = self.subject.observed();
        let steps = test.iter().zip(machine.run(Machine::INITIAL, test));
        steps.map(|(&input, step)| (machine.input_name(input), machine.output_name(step.output)))
    }

    fn text(&self) -> String {
        let (subject, size) = (self.subject, self.summary());
        let method = self.method.to_string();
        let facts = [("Machine", &subject.name)]
            .into_iter()
            .chain(subject.tail_name.iter().map(|name| ("Context", name)))
            .chain([("Method", &method), ("Size", &size), ("Guarantee", &self.guarantee)])
            .chain(self.remarks.iter().map(|remark| ("Note", remark)))
            .chain(self.masked.iter().map(|fault| ("No test can find", fault)));
        let mut text = format!("{TEXT_TITLE}{TEXT_VERSION}\n");
        text.extend(
            facts
                .map(|(name, fact)| format!("# {name}: {}\n", fact.replace(char::is_control, " "))),
        );
        text += "# Each line is a test: reset, then give each input and expect its output.\n";
        text + &lines(subject.observed(), &self.tests)
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct JsonSuite<'a> {
            method: Method,
            length: usize,
            guarantee: &'a str,
            proved: bool,
            notes: &'a [String],
            masked: &'a [String],
            tests: Vec<JsonTest<'a>>,
        }
        #[derive(Serialize)]
        struct JsonTest<'a> {
            inputs: Vec<&'a str>,
            outputs: Vec<&'a str>,
        }

        let tests = self.tests.iter().map(|test| self.steps(test).unzip());
        let suite = JsonSuite {
            method: self.method,
            length: sequences::length(&self.tests),
            guarantee: &self.guarantee,
            proved: self.is_proved,
            notes: &self.remarks,
            masked: &self.masked,
            tests: tests.map(|(inputs, outputs)| JsonTest { inputs, outputs }).collect(),
        };
        serde_json::to_string(&suite).expect("strings and numbers serialize") + "\n"
    }

    fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = || {
            writer.write_record(["test", "step", "input", "output"])?;
            for (number, test) in (1..).zip(&self.tests) {
                for (step, (input, output)) in (1..).zip(self.steps(test)) {
                    writer.serialize::<(usize, usize, _, _)>((number, step, input, output))?;
                }
            }
            csv::Result::Ok(())
        };
        write().expect("writing to memory succeeds");
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory succeeds"))
            .into_owned()
    }
}

pub fn size(tests: &[Test]) -> String {
    format!(
        "{}, length {} with resets",
        message_format::pluralize(tests.len(), "test"),
        sequences::length(tests)
    )
}

/// The text format's line for each test.
pub fn lines(machine: &Machine, tests: &[Test]) -> String {
    let inputs: Vec<_> = machine.inputs().map(|input| quoted(machine.input_name(input))).collect();
    let outputs: Vec<_> =
        machine.outputs().map(|output| quoted(machine.output_name(output))).collect();
    let mut text = String::new();
    for test in tests {
        for (input, step) in test.iter().zip(machine.run(Machine::INITIAL, test)) {
            text.extend([&inputs[input.index()], "/", &outputs[step.output.index()], " "]);
        }
        text.pop();
        text.push('\n');
    }
    text
}

/// As a JSON string, unless it is a plain word.
fn quoted(symbol: &str) -> Cow<'_, str> {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || "/\"#,;{[".contains(c);
    let is_plain = !symbol.is_empty()
        && !symbol.contains(is_special)
        && symbol.matches('(').count() == symbol.matches(')').count();
    if is_plain { symbol.into() } else { serde_json::Value::from(symbol).to_string().into() }
}
