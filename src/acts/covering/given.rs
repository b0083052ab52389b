//! Tests that the user has written: in the model's `[Test Set]`, or in a table.

use itertools::Itertools;

use super::space::{self, Cell, Rules, Space};
use super::{CoveringError, Suite};
use crate::acts::Declaration;
use crate::acts::test_set::{Row, TestSet};
use crate::sat::StopReason;
use crate::text::message_format;
use crate::text::table::{self, Table};

pub struct Given {
    /// Counted from 1.
    pub line: usize,
    /// Those that are not `*`, or what is wrong.
    pub cells: Result<Vec<Cell>, String>,
}

pub struct Valid<'a> {
    pub line: usize,
    pub cells: &'a [Cell],
    pub test: space::Row,
}

impl Given {
    pub fn of_test_set(rules: &Rules<'_>) -> Vec<Self> {
        let model = rules.problem.model;
        let TestSet { columns, rows, .. } = TestSet::of(model);
        let given = |row: Row<'_>| Self {
            line: model.shown_line(row.line) as usize,
            cells: cells(rules, columns.iter().copied().zip(row.cells().map(|cell| cell.1))),
        };
        rows.into_iter().map(given).collect()
    }

    /// Also returns what the user should know about the columns.
    pub fn of_table(
        rules: &Rules<'_>,
        text: &str,
    ) -> Result<(Vec<Self>, Vec<String>), CoveringError> {
        let (model, from_json) = (rules.problem.model, Suite::csv_of_json(text));
        let text = from_json.as_deref().unwrap_or(text);
        let parameter = |name: &str| model.parameter(name).filter(|it| !it.parameter.is_auxiliary);
        let names = |row: &table::Row| row.cells().filter_map(parameter).count();
        let wanted = rules.parameters().count();
        // A title may well name a parameter or two.
        let table = [wanted, wanted.div_ceil(2), 1]
            .into_iter()
            .find_map(|least| Table::find(text, |row| names(row) >= least));
        let Table { header, rows } = table.ok_or(CoveringError::NoHeader)?;
        let columns: Vec<_> = header.cells().map(parameter).collect();
        if let Some(twice) = columns.iter().flatten().duplicates_by(|it| it.line).next() {
            return Err(CoveringError::RepeatedColumn {
                line: header.line,
                name: twice.name().into(),
            });
        }

        let given = rows.iter().map(|row| {
            let is_too_long = row.cells().skip(columns.len()).any(|cell| !cell.is_empty());
            let cells = cells(rules, columns.iter().copied().zip(row.cells()));
            Self {
                line: row.line,
                cells: if is_too_long {
                    Err("has more values than the header has names".into())
                } else {
                    cells
                },
            }
        });
        let foreign = header.cells().filter(|name| !name.is_empty() && parameter(name).is_none());
        let absent = rules
            .parameters()
            .map(|it| rules.declaration(it))
            .filter(|&it| !columns.contains(&Some(it)));
        let notes = [
            (
                message_format::join_code_list(foreign, "and"),
                "ignored the columns that name no parameter",
            ),
            (
                message_format::join_code_list(absent.map(Declaration::name), "and"),
                "nothing is covered of the parameters that have no column",
            ),
        ];
        let notes = notes
            .into_iter()
            .filter(|note| !note.0.is_empty())
            .map(|(names, note)| format!("{note}: {names}"));
        Ok((given.collect(), notes.collect()))
    }

    /// Takes out those that are tests of a space, each with a whole one. A `*` may have to be an
    /// invalid value, so only trying says which space has it.
    pub fn take_valid<'a>(
        pending: &mut Vec<&'a Self>,
        space: &mut Space<'_>,
    ) -> Result<Vec<Valid<'a>>, StopReason> {
        let mut valid = Vec::new();
        for given in std::mem::take(pending) {
            let Ok(cells) = &given.cells else {
                pending.push(given);
                continue;
            };
            match space.test_with(cells)? {
                Some(test) => valid.push(Valid { line: given.line, cells, test }),
                None => pending.push(given),
            }
        }
        Ok(valid)
    }
}

/// A blank is any value, as `*` is.
fn cells<'a>(
    rules: &Rules<'_>,
    written: impl Iterator<Item = (Option<Declaration<'a>>, &'a str)>,
) -> Result<Vec<Cell>, String> {
    let mut cells = Vec::new();
    for (parameter, text) in written.filter_map(|(parameter, text)| Some((parameter?, text))) {
        match (rules.problem.variable_at(parameter.line), value_of(parameter, text)) {
            (Some(variable), Some(value)) => cells.push((variable.0, value as u16)),
            (_, None) if !text.is_empty() && text != Row::ANY => {
                let hint = message_format::suggest_similar_names(text, parameter.values());
                return Err(format!(
                    "has `{}`{}, which is no value of `{}`{hint}",
                    message_format::truncate(text),
                    message_format::describe_invisible_character(text),
                    parameter.name()
                ));
            }
            _ => {}
        }
    }
    Ok(cells)
}

fn value_of(parameter: Declaration<'_>, text: &str) -> Option<usize> {
    let translated = || parameter.find_value(truth_in_english(text)?);
    parameter.find_value(text).or_else(translated).or_else(|| respelt_number(parameter, text))
}

/// A spreadsheet saves `true` and `false` in its own language.
fn truth_in_english(text: &str) -> Option<&'static str> {
    const SPELLINGS: [(&str, &str); 2] = [
        (
            "true",
            "WAHR VRAI VERDADERO VERDADEIRO VERO WAAR SANT SAND SANN TOSI PRAWDA PRAVDA ИСТИНА",
        ),
        ("false", "FALSCH FAUX FALSO ONWAAR FALSKT FALSK USANN EPÄTOSI FAŁSZ NEPRAVDA ЛОЖЬ"),
    ];
    SPELLINGS.into_iter().find(|(_, all)| all.split(' ').contains(&text)).map(|(truth, _)| truth)
}

/// A spreadsheet writes `1.50` as `1.5` or `1,5`, `1000` as `1,000` or `1.000`, and `5%` as `5.00%`. That
/// is read back where only one value can be meant.
fn respelt_number(parameter: Declaration<'_>, text: &str) -> Option<usize> {
    let unit = if text.ends_with('%') { "%" } else { "" };
    let text = text.strip_suffix(unit)?.trim_end();
    let decimal = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    let is_grouped = text.split([',', '.']).skip(1).all(|group| group.len() == 3);
    let readings = [decimal(text), decimal(&text.replace([',', '.'], "")).filter(|_| is_grouped)];
    let is_meant = |value: &str| {
        let number = value.strip_suffix(unit).and_then(|number| decimal(number.trim_end()));
        number.is_some() && readings.contains(&number)
    };
    parameter.values().positions(is_meant).exactly_one().ok()
}
