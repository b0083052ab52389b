//! What changed since the previous version of a program, which is where regression faults belong.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::seeded::{Block, SeededFile};
use super::source::tokens::without_layout;
use super::source::{Source, functions};
use super::tree::compiled_path;
use super::{FaultId, Part, Refusal, Version};
use crate::task::{Cancelled, Task};
use crate::text::diff::{self, Hunk};
use crate::text::{Span, TextFile, message_format};

#[derive(Debug, Serialize)]
pub struct Report {
    pub regions: Vec<Region>,
    /// The handbook's Z: half the regions, and at most 10.
    pub target: usize,
    pub seeded: usize,
}

/// A run of changed lines.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub path: String,
    /// In the seeded source, from 1. For a deletion, both are the line after it.
    pub line: u32,
    pub end_line: u32,
    pub change: &'static str,
    pub functions: Vec<String>,
    pub faults: Vec<FaultId>,
}

/// A source without its faults, its blank lines and the include of the header.
pub struct Code {
    pub file: Arc<SeededFile>,
    /// Each line's number in the source.
    pub lines: Vec<u32>,
    /// Each line's text, without white space.
    texts: Vec<String>,
}

impl Code {
    pub fn new(file: Arc<SeededFile>) -> Self {
        let includes: Vec<_> = file
            .source
            .directives
            .iter()
            .filter(|d| d.includes_the_header())
            .map(|d| d.line)
            .collect();
        let mut texts: Vec<_> =
            file.file().text.lines_from(0).map(|line| without_layout(&line)).collect();
        let mut lines = file.original_lines();
        lines.retain(|line| !texts[*line as usize].is_empty() && !includes.contains(line));
        let texts = lines.iter().map(|&line| std::mem::take(&mut texts[line as usize])).collect();
        Self { file, lines, texts }
    }

    /// For a file whose version is not loaded. Its faults are known by their names alone.
    pub fn of_lone_file(file: TextFile) -> Self {
        Self::new(
            Version::new(file.path.clone(), std::iter::empty()).structure_of(&Source::new(file)),
        )
    }

    /// Every source of a version, by the relative path that the compiler reads.
    pub fn of_version(version: &Version) -> BTreeMap<PathBuf, Self> {
        let siblings = version.parts().filter(|part| matches!(part, Part::Sibling(_)));
        // Later entries win, so a seeded `.cpp` stands in for its `.java`.
        let sources =
            siblings.map(|part| Source::new(part.file().clone())).chain(version.sources().cloned());
        let files = sources.map(|source| version.structure_of(&source));
        files
            .map(|file| (version.relative(&compiled_path(&file)).into(), Self::new(file)))
            .collect()
    }

    /// In indices of lines of code.
    pub fn changes_since(&self, old: &Self) -> Vec<Hunk> {
        diff::hunks(&old.texts, &self.texts)
    }

    /// The indices of the code within some lines of the source.
    pub fn within(&self, lines: Range<u32>) -> Range<u32> {
        let before = |line| self.lines.partition_point(|&other| other < line) as u32;
        before(lines.start)..before(lines.end)
    }

    /// Where either holds no code, it is enough that they touch.
    pub fn is_in(&self, block: &Block, hunk: &Hunk) -> bool {
        let (own, changed) =
            (self.within(self.file.conditional_lines(block.arm.conditional)), &hunk.new);
        if own.is_empty() || changed.is_empty() {
            return own.start <= changed.end && changed.start <= own.end;
        }
        own.start < changed.end && changed.start < own.end
    }

    /// The line of the source that has the code with this index, or the end.
    pub fn source_line(&self, index: u32) -> u32 {
        self.lines.get(index as usize).copied().unwrap_or(self.file.file().text.end_line())
    }

    fn regions(&self, path: &str, hunks: Vec<Hunk>) -> impl Iterator<Item = Region> {
        let text = &self.file.file().text;
        let original: String =
            self.lines.iter().map(|&line| text.slice(Span::lines(line..line + 1))).collect();
        let all_functions =
            if hunks.is_empty() { Vec::new() } else { functions(&original.as_str().into()) };
        hunks.into_iter().map(move |hunk| {
            let Range { start, end } = hunk.new;
            let inside = all_functions
                .iter()
                .filter(|function| function.lines.start < end && start < function.lines.end);
            let blocks = self.file.blocks.iter().filter(|block| self.is_in(block, &hunk));
            let mut faults: Vec<_> = blocks.map(|block| block.id.clone()).collect();
            faults.dedup();
            Region {
                path: path.to_owned(),
                line: self.source_line(start) + 1,
                end_line: self.source_line(end.saturating_sub(1).max(start)) + 1,
                change: if hunk.old.is_empty() {
                    "added"
                } else if start == end {
                    "deleted"
                } else {
                    "changed"
                },
                functions: inside.map(|function| function.name.clone()).collect(),
                faults,
            }
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CompareError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Layout and the faults themselves are no changes.
pub fn compare(version: &Version, previous: &Version, task: &Task) -> Result<Report, CompareError> {
    let (new, mut old) = (Code::of_version(version), Code::of_version(previous));
    if !new.keys().any(|path| old.contains_key(path)) {
        let (old, new) = (previous.root.display(), version.root.display());
        return Err(Refusal(format!("{old} has no source at the same place as {new} has")).into());
    }
    let mut regions = Vec::new();
    for (done, (path, code)) in new.iter().enumerate() {
        task.advance("Comparing", done, new.len())?;
        let hunks = diff::hunks(&old.remove(path).map_or_default(|old| old.texts), &code.texts);
        regions.extend(code.regions(&version.relative(&code.file.file().path), hunks));
    }
    regions.extend(old.into_values().map(|code| Region {
        path: previous.relative(&code.file.file().path),
        line: 1,
        end_line: 1,
        change: "file deleted",
        functions: Vec::new(),
        faults: Vec::new(),
    }));
    let seeded = version.faults().values().filter(|fault| !fault.blocks.is_empty()).count();
    Ok(Report { target: (regions.len() / 2).min(10), seeded, regions })
}

impl Report {
    pub fn text(&self) -> String {
        let mut text = String::new();
        for Region { path, line, end_line, change, functions, faults } in &self.regions {
            let lines =
                if line == end_line { line.to_string() } else { format!("{line}-{end_line}") };
            text += &format!("{path}:{lines}: {change}");
            if !functions.is_empty() {
                text += &format!(" in {}", message_format::join_list(functions, "and"));
            }
            if !faults.is_empty() {
                text += &format!("; holds {}", message_format::join_list(faults, "and"));
            }
            text.push('\n');
        }
        text + &self.summary() + "\n"
    }

    pub fn summary(&self) -> String {
        let (regions, Self { target, seeded, .. }) = (self.regions.len(), self);
        format!(
            "{}, so the target is Z = min({regions} / 2, 10) = {target}; {seeded} seeded",
            message_format::pluralize(regions, "changed region")
        )
    }
}
