//! Base-choice suites, after Ammann and Offutt: a base test, and for each other value a test that
//! differs from it in that value alone, or in what else the constraints force.

use super::space::{Cell, Row, Rules, Space};
use crate::sat::StopReason;

/// As many as the parameter with most base choices has. One that marks none has its first valid value.
pub fn base_tests(space: &mut Space<'_>) -> Result<Vec<Row>, StopReason> {
    let rules = space.rules;
    let choices = rules.parameters().map(|variable| {
        let marked: Vec<_> = marked(rules, variable).filter(|&cell| space.is_live(cell)).collect();
        if marked.is_empty() { vec![(variable, space.live[variable][0])] } else { marked }
    });
    let choices: Vec<Vec<Cell>> = choices.collect();
    let count = choices.iter().map(Vec::len).max().unwrap_or(1);
    let mut bases = Vec::new();
    for index in 0..count {
        let mut wanted: Vec<_> = choices.iter().map(|own| own[index % own.len()]).collect();
        // What the user has marked gives way last.
        wanted.sort_by_key(|cell| marked(rules, cell.0).next().is_none());
        let Some(mut base) = nearest(space, Vec::new(), &wanted)? else { continue };
        // Where a choice has had to give way, another of that parameter's may fit.
        for &cell in choices.iter().filter(|own| own.len() > 1).flatten() {
            let is_chosen = |cell: &Cell| base[cell.0] == cell.1;
            let kept: Vec<_> = choices.iter().flatten().copied().filter(is_chosen).collect();
            if kept.iter().all(|other| other.0 != cell.0) {
                base = space.test_with(&[kept, vec![cell]].concat())?.unwrap_or(base);
            }
        }
        bases.push(base);
    }
    Ok(bases)
}

pub fn variations(space: &mut Space<'_>, bases: &[Row]) -> Result<Vec<Row>, StopReason> {
    let rules = space.rules;
    let is_in_a_base = |&(variable, value): &Cell| bases.iter().any(|base| base[variable] == value);
    let others: Vec<_> = match space.invalid {
        Some(cell) => vec![cell],
        None => rules
            .parameters()
            .flat_map(|it| rules.cells_of(it))
            .filter(|cell| !is_in_a_base(cell))
            .collect(),
    };
    let mut tests = Vec::new();
    for base in bases {
        for &cell in &others {
            let wanted: Vec<_> =
                rules.parameters().filter(|&it| it != cell.0).map(|it| (it, base[it])).collect();
            tests.extend(nearest(space, vec![cell], &wanted)?);
        }
    }
    Ok(tests)
}

fn marked(rules: &Rules<'_>, variable: usize) -> impl Iterator<Item = Cell> {
    let values = &rules.declaration(variable).parameter.values;
    rules.cells_of(variable).filter(|cell| values[usize::from(cell.1)].is_base_choice)
}

/// A test with the `required` cells, and each wanted cell that those before it allow.
fn nearest(
    space: &mut Space<'_>,
    mut required: Vec<Cell>,
    wanted: &[Cell],
) -> Result<Option<Row>, StopReason> {
    let Some(mut test) = space.test_with(&required)? else { return Ok(None) };
    // Most can stay, so they are tried together, and halved where that fails.
    let mut groups = vec![wanted];
    while let Some(group) = groups.pop() {
        if let Some(nearer) = space.test_with(&[&required[..], group].concat())? {
            test = nearer;
            required.extend(group);
        } else if group.len() > 1 {
            let (first, second) = group.split_at(group.len() / 2);
            groups.extend([second, first]);
        }
    }
    Ok(Some(test))
}
