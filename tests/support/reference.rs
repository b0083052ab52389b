use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub type Row = HashMap<String, String>;

/// The folder that an environment variable names.
pub fn get_directory(variable: &str) -> PathBuf {
    let directory =
        std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}: see CONTRIBUTING.md"));
    dunce::canonicalize(directory).unwrap()
}

/// A table of tab-separated values with a header.
pub fn read_table(path: &Path) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_path(path);
    let rows: Vec<Row> = reader.unwrap().deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty(), "{}", path.display());
    rows
}
