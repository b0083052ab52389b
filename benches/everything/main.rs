//! Times every kind of keystroke, request and command, on generated files of three sizes. Needs `ruff`
//! on the path, and Linux.
//!
//! Arguments choose among the parts and the sizes, as in `cargo bench --bench everything -- requests 500`.

mod commands;
mod files;
mod keystrokes;
mod requests;
mod resources;
#[path = "../support/mod.rs"]
mod support;

use indexmap::IndexMap;
use support::project::Project;

/// A cell of a table, and the name of its row.
type Figure = (String, String);
type Part = fn(&Project, usize) -> Vec<Figure>;

const PARTS: [(&str, Part); 5] = [
    ("keystrokes", keystrokes::measure),
    ("baseline", keystrokes::compare_with_baseline),
    ("requests", requests::measure),
    ("commands", commands::measure),
    ("resources", resources::measure),
];

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let (sizes, parts): (Vec<_>, Vec<_>) = arguments.partition(|it| it.parse::<usize>().is_ok());
    let sizes = Some(sizes.iter().flat_map(|size| size.parse()).collect::<Vec<usize>>());
    let sizes = sizes.filter(|it| !it.is_empty()).unwrap_or(vec![1_000, 10_000, 100_000]);

    for (name, measure) in PARTS {
        if !parts.is_empty() && !parts.iter().any(|part| part == name) {
            continue;
        }
        let mut rows = IndexMap::<_, Vec<_>>::new();
        for (column, &lines) in sizes.iter().enumerate() {
            for (row, cell) in measure(&files::project(lines), lines) {
                rows.entry(row).or_insert_with(|| vec![String::new(); sizes.len()])[column] = cell;
            }
        }
        let heads: String = sizes.iter().map(|lines| format!(" {lines} lines |")).collect();
        println!("\n| {name} |{heads}\n|---|{}", "---|".repeat(sizes.len()));
        rows.iter().for_each(|(row, cells)| println!("| {row} | {} |", cells.join(" | ")));
    }
}
