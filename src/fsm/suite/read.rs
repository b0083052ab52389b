//! Reads a suite in any of the formats that are written, as people edit and save them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use smol_str::SmolStr;

use super::{TEXT_TITLE, TEXT_VERSION};
use crate::fsm::cube::Cube;
use crate::fsm::sequences::Test;
use crate::fsm::{Input, Machine, Output};
use crate::text::message_format;
use crate::text::table::{Row, Table};

/// Tests whose symbols have not been looked up yet.
pub struct WrittenSuite {
    tests: Vec<Vec<Step>>,
    /// What a step's number counts.
    unit: &'static str,
    /// A spreadsheet drops leading zeros.
    is_table: bool,
}

struct Step {
    input: SmolStr,
    output: Option<SmolStr>,
    number: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("{place}: {reason}")]
pub struct SuiteError {
    place: String,
    reason: String,
}

impl WrittenSuite {
    /// The content says which format it has.
    pub fn parse(text: &str) -> Result<Self, SuiteError> {
        if text.trim_start().starts_with('{') {
            return Ok(Self { tests: of_json(text)?, unit: "test", is_table: false });
        }
        let table = Table::find(text, |header| {
            column(header, &["input"])
                .zip(column(header, &["test"]))
                .is_some_and(|(input, test)| input != test)
        });
        let table = table.filter(|_| !text.starts_with(TEXT_TITLE));
        let tests = table.as_ref().map_or_else(|| of_text(text), of_table)?;
        Ok(Self { tests, unit: "line", is_table: table.is_some() })
    }

    pub fn inputs(&self) -> Vec<&str> {
        let all = self.tests.iter().flatten().map(|step| step.input.as_str());
        let mut inputs = Vec::from_iter(all.collect::<FxHashSet<_>>());
        inputs.sort_unstable();
        inputs
    }

    /// Each input must be specified, and each output that is written must be the machine's.
    pub fn tests(&self, machine: &Machine) -> Result<Vec<Test>, SuiteError> {
        let inputs: FxHashMap<_, _> =
            machine.inputs().map(|i| (machine.input_name(i), i)).collect();
        let resolve = |steps: &Vec<Step>| {
            let mut state = Machine::INITIAL;
            let resolved = (1..).zip(steps).map(|(index, step)| {
                let error = |reason| SuiteError {
                    place: format!("{} {}, step {index}", self.unit, step.number),
                    reason,
                };
                let input = self.look_up(machine, &inputs, &step.input).map_err(error)?;
                let place = || machine.describe(state, input);
                let taken = machine
                    .step(state, input)
                    .ok_or_else(|| error(format!("{} nothing is specified", place())))?;
                let right = machine.output_name(taken.output);
                let is_right =
                    |it: &str| checks(machine, it, taken.output) || self.lacks_zeros(it, right);
                if let Some(written) = step.output.as_ref().filter(|it| !is_right(it)) {
                    let (place, written) = (place(), message_format::truncate(written));
                    return Err(error(format!(
                        "{place} the output is `{right}`, but the test expects `{written}`"
                    )));
                }
                state = taken.target;
                Ok(input)
            });
            resolved.collect()
        };
        self.tests.iter().map(resolve).collect()
    }

    fn look_up(
        &self,
        machine: &Machine,
        inputs: &FxHashMap<&str, Input>,
        name: &str,
    ) -> Result<Input, String> {
        let restored =
            || inputs.iter().filter(|(whole, _)| self.lacks_zeros(name, whole)).exactly_one().ok();
        inputs.get(name).or_else(|| Some(restored()?.1)).copied().ok_or_else(|| {
            let hint = message_format::suggest_similar_names(
                name,
                machine.inputs().map(|input| machine.input_name(input)),
            );
            format!("the machine has no input `{}`{hint}", message_format::truncate(name))
        })
    }

    fn lacks_zeros(&self, written: &str, whole: &str) -> bool {
        self.is_table
            && whole
                .strip_suffix(written)
                .is_some_and(|zeros| zeros.bytes().all(|digit| digit == b'0'))
    }
}

/// Whether expecting `written` checks all of the output. It may choose a value for a `-`.
fn checks(machine: &Machine, written: &str, output: Output) -> bool {
    let right = machine.output_name(output);
    let bits = Cube::parse(written).filter(|_| written.len() == right.len());
    let right_bits = machine.output_bits(output);
    written == right
        || bits
            .is_some_and(|bits| bits.overlaps(right_bits) && bits.intersection(right_bits) == bits)
}

fn of_json(text: &str) -> Result<Vec<Vec<Step>>, SuiteError> {
    #[derive(Deserialize)]
    struct JsonSuite {
        tests: Vec<JsonTest>,
    }
    #[derive(Deserialize)]
    struct JsonTest {
        inputs: Vec<SmolStr>,
        #[serde(default)]
        outputs: Vec<SmolStr>,
    }

    let suite: JsonSuite = serde_json::from_str(text)
        .map_err(|error| SuiteError { place: "JSON".into(), reason: error.to_string() })?;
    let tests = (1..).zip(suite.tests).map(|(number, JsonTest { inputs, outputs })| {
        if !outputs.is_empty() && outputs.len() != inputs.len() {
            let reason = format!(
                "it has {}, but {}",
                message_format::pluralize(inputs.len(), "input"),
                message_format::pluralize(outputs.len(), "output")
            );
            return Err(SuiteError { place: format!("test {number}"), reason });
        }
        let mut outputs = outputs.into_iter();
        Ok(inputs.into_iter().map(|input| Step { input, output: outputs.next(), number }).collect())
    });
    tests.collect()
}

/// The rows of a test need not be adjacent. They are in the order of `step`, if there is such a column.
fn of_table(table: &Table) -> Result<Vec<Vec<Step>>, SuiteError> {
    let [test, step, input, output] = [&["test"][..], &["step"], &["input"], &["output", "expect"]]
        .map(|names| column(&table.header, names));
    let mut tests = indexmap::IndexMap::<SmolStr, Vec<_>>::new();
    let mut name = SmolStr::default();
    for row in &table.rows {
        let cell =
            |column: Option<usize>| column.and_then(|column| row.cell(column)).map(SmolStr::from);
        let order = cell(step).map(|order| order.trim_end_matches(".0").parse::<u64>()).transpose();
        let order = order.map_err(|_| at_line(row.line, "`step` is not a whole number"))?;
        let input = cell(input).ok_or_else(|| at_line(row.line, "the input is missing"))?;
        // A blank name, as under a merged cell, continues the test above.
        name = cell(test).unwrap_or(name);
        if name.is_empty() {
            return Err(at_line(row.line, "the first row does not name its test"));
        }
        tests
            .entry(name.clone())
            .or_default()
            .push((order, Step { input, output: cell(output), number: row.line }));
    }
    let ordered = tests.into_values().map(|mut steps| {
        steps.sort_by_key(|step| step.0);
        match steps.windows(2).find(|pair| pair[0].0.is_some() && pair[0].0 == pair[1].0) {
            Some(pair) => {
                Err(at_line(pair[1].1.number, "its test already has a step of this number"))
            }
            None => Ok(steps.into_iter().map(|(_, step)| step).collect()),
        }
    });
    ordered.collect()
}

/// The one with such a name, or else the first whose name starts so, as `Test case` does.
fn column(header: &Row, names: &[&str]) -> Option<usize> {
    let cells: Vec<_> = header.cells().map(str::to_lowercase).collect();
    let exact = cells.iter().position(|cell| names.contains(&cell.as_str()));
    exact.or_else(|| cells.iter().position(|cell| names.iter().any(|name| cell.starts_with(name))))
}

fn of_text(text: &str) -> Result<Vec<Vec<Step>>, SuiteError> {
    let mut tests = Vec::new();
    for (number, line) in (1..).zip(crate::text::lines(text)) {
        if line
            .strip_prefix(TEXT_TITLE)
            .is_some_and(|version| version.trim_matches(is_separator).parse() != Ok(TEXT_VERSION))
        {
            return Err(at_line(number, "this suite is from a later version of Faultsmith"));
        }
        let (mut steps, mut rest) = (Vec::new(), line);
        loop {
            rest = rest.trim_start_matches(is_separator);
            if rest.is_empty() || rest.starts_with('#') {
                break;
            }
            let symbol =
                |rest: &mut &str| take_symbol(rest).map_err(|reason| at_line(number, reason));
            let (input, mut output) = (symbol(&mut rest)?, None);
            if let Some(after) = rest.trim_start().strip_prefix('/') {
                rest = after.trim_start();
                output = Some(symbol(&mut rest)?);
            }
            steps.push(Step { input, output, number });
        }
        tests.extend((!steps.is_empty()).then_some(steps));
    }
    Ok(tests)
}

/// A JSON string, or a word. A comma within parentheses is part of the word.
fn take_symbol(rest: &mut &str) -> Result<SmolStr, &'static str> {
    if rest.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
        let symbol = strings
            .next()
            .and_then(Result::ok)
            .ok_or("a quoted symbol is not closed, or has an unknown escape")?;
        *rest = &rest[strings.byte_offset()..];
        return Ok(symbol);
    }
    let mut depth = 0;
    let end = rest.find(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == '/' || c.is_whitespace() || is_separator(c) && depth <= 0
    });
    let (symbol, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    (!symbol.is_empty()).then(|| symbol.into()).ok_or("expected a symbol on each side of `/`")
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

fn at_line(number: usize, reason: &str) -> SuiteError {
    SuiteError { place: format!("line {number}"), reason: reason.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fsm::brute_force::subject;
    use crate::fsm::suite::lines;

    fn read(text: &str) -> String {
        let subject = subject("00 a a 0-\n01 a b 10\n00 b a 11\n", None);
        match WrittenSuite::parse(text).and_then(|suite| suite.tests(subject.head())) {
            Ok(tests) => lines(subject.head(), &tests),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_way_to_write_a_suite_gives_the_same_tests() {
        for text in [
            "# Faultsmith suite, format 1\n01/10 00/11\n00/0-\n",
            "\r\n01, 00 # back\r\n\r\n\"00\" / 01\r\n",
            "01;00\r00",
            r#"{"tests": [{"inputs": ["01", "00"]}, {"inputs": ["00"], "outputs": ["0-"]}]}"#,
            "test,step,input,output\n1,2,00,11\n2,1,00,\n1,1,01,10\n",
            "test,input,output\n1,1,10\n1,0,11\n2,0,\n",
            "My suite\r\n\r\nTest case;Inputs\r\nA;01\r\n;00\r\n;\r\nB;00\r\n",
        ] {
            assert_eq!(read(text), "01/10 00/11\n00/0-\n", "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (text, message) in [
            ("00\n01 01", "line 2, step 2: in `b` on `01`, nothing is specified"),
            (
                "01/1-",
                "line 1, step 1: in `a` on `01`, the output is `10`, but the test expects `1-`",
            ),
            ("test,input\n,01", "line 2: the first row does not name its test"),
            (
                "test,step,input\n1,1,00\n1,1,01",
                "line 3: its test already has a step of this number",
            ),
            (
                "test,input,expected\n1,01,11",
                "line 2, step 1: in `a` on `01`, the output is `10`, but the test expects `11`",
            ),
            ("00/", "line 1: expected a symbol on each side of `/`"),
            ("\"00", "line 1: a quoted symbol is not closed, or has an unknown escape"),
            (
                "# Faultsmith suite, format 2",
                "line 1: this suite is from a later version of Faultsmith",
            ),
        ] {
            assert_eq!(read(text), message);
        }
    }
}
