//! This module reads tables as spreadsheets save them: with commas, semicolons or tabs, empty rows,
//! and an optional title above the header.

pub const MAX_TITLE_ROWS: usize = 50;

pub struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// This is the line on which the row starts, counted from 1.
    pub line: usize,
    cells: csv::StringRecord,
}

impl Table {
    /// Returns the table in `text` whose header is the first row for which `is_header` is true,
    /// trying each separator.
    pub fn find(text: &str, is_header: impl Fn(&Row) -> bool) -> Option<Self> {
        b",;\t".iter().find_map(|&separator| {
            let mut rows = parse_rows(text, separator);
            let header = rows.by_ref().take(MAX_TITLE_ROWS).find(&is_header)?;
            Some(Self { header, rows: rows.collect() })
        })
    }
}

impl Row {
    /// Returns the trimmed cell in `column`, or `None` if it is empty or missing.
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).filter(|cell| !cell.is_empty())
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }
}

fn parse_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // The reader's line number is that of the empty lines before a row, and it does not count a
    // lone CR.
    let mut line = 1;
    let mut counted_bytes = 0;
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    records.filter(|cells| cells.iter().any(|cell| !cell.is_empty())).map(move |cells| {
        let previous_end =
            cells.position().map_or(counted_bytes, |position| position.byte() as usize);
        let start = text.len() - text[previous_end..].trim_start_matches(['\r', '\n']).len();
        line += str_indices::lines_crlf::count_breaks(&text[counted_bytes..start]);
        counted_bytes = start;
        Row { line, cells }
    })
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn rows_have_line_numbers_with_any_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["Title", "", "A\tB", "\"x", "y\"\t1", "\t", "", " z \t2"].join(end);
            let table = Table::find(&text, |row| row.cell(1) == Some("B")).unwrap();
            assert_eq!(table.rows.iter().map(|row| row.line).collect::<Vec<_>>(), [4, 8]);
            assert_eq!(table.rows[1].cell(0), Some("z"));
        }
    }
}
