//! The `.java` beside a seeded `.cpp`, which is what the Java compiler reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::FaultId;
pub use super::seeded::Held;
use super::seeded::SeededFile;
use super::source::DirectiveKind;
use super::source::tokens::{self, without_layout};
use crate::text::{Span, Text, TextFile, file_name};

/// A `.java` file. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Sibling {
    pub file: TextFile,
    squeezed: Arc<OnceLock<String>>,
    fingerprint: Arc<OnceLock<u64>>,
}

/// The hidden file that a toggle leaves beside a sibling while a fault is on in it. Its first line
/// says what the toggle wrote, and the rest is the sibling as it was.
#[derive(Debug)]
pub struct Kept {
    pub file: TextFile,
    /// Of the sibling as the toggle wrote it, without white space.
    checksum: u32,
    pub faults: BTreeSet<FaultId>,
}

impl Sibling {
    pub fn new(file: TextFile) -> Self {
        Self { file, squeezed: Arc::default(), fingerprint: Arc::default() }
    }

    pub fn path_beside(source: &Path) -> PathBuf {
        source.with_extension("java")
    }

    pub fn source_path(sibling: &Path) -> PathBuf {
        sibling.with_extension("cpp")
    }

    /// Equal for files with the same tokens.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| tokens::fingerprint(&self.file.text.to_string()))
    }

    pub(super) fn held(&self, source: &SeededFile, kept: Option<&Kept>) -> Held {
        let faults = self
            .macros(source)
            .map(|macros| macros.into_iter().filter(|name| source.tests_fault(name)).collect());
        match (
            kept.filter(|kept| kept.checksum == crc32fast::hash(self.squeezed().as_bytes())),
            faults,
        ) {
            (Some(kept), Some(_)) => Held::Toggled(kept.faults.clone()),
            (Some(kept), None) => Held::Stale(kept.faults.clone()),
            (None, faults) => faults.map_or(Held::OwnEdits, Held::Variant),
        }
    }

    /// The faults and features of the variant of `source` that it equals.
    pub fn macros(&self, source: &SeededFile) -> Option<BTreeSet<SmolStr>> {
        matching_macros(source, self.squeezed())
    }

    fn squeezed(&self) -> &str {
        self.squeezed.get_or_init(|| without_layout(&self.file.text.to_string()))
    }
}

impl Kept {
    const SUFFIX: &str = ".java.kept";
    const FIRST_WORDS: &str = "// Kept by Faultsmith, format 1, until these faults are off:";

    pub fn is_path(path: &Path) -> bool {
        file_name(path).starts_with('.') && file_name(path).ends_with(Self::SUFFIX)
    }

    pub fn path_beside(source: &Path) -> PathBuf {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        source.with_file_name(format!(".{stem}{}", Self::SUFFIX))
    }

    pub fn source_path(kept: &Path) -> PathBuf {
        let stem = file_name(kept).trim_start_matches('.').trim_end_matches(Self::SUFFIX);
        kept.with_file_name(format!("{stem}.cpp"))
    }

    pub fn new(file: TextFile) -> Self {
        let first = file.text.line(0);
        let mut words =
            first.strip_prefix(Self::FIRST_WORDS).unwrap_or_default().split_whitespace();
        let checksum = words.next_back().and_then(|word| u32::from_str_radix(word, 16).ok());
        let faults = words.map(FaultId::new).collect();
        Self { checksum: checksum.unwrap_or_default(), faults, file }
    }

    pub fn first_line(faults: &BTreeSet<FaultId>, written: &str) -> String {
        let faults: String = faults.iter().map(|id| format!(" {id}")).collect();
        format!(
            "{}{faults} {:08x}\n",
            Self::FIRST_WORDS,
            crc32fast::hash(without_layout(written).as_bytes())
        )
    }

    /// The sibling as it was.
    pub fn original(&self) -> Span {
        Span::lines(1..self.file.text.line_count())
    }

    /// As [`Sibling::macros`], for the sibling as it was.
    pub fn macros(&self, source: &SeededFile) -> Option<BTreeSet<SmolStr>> {
        matching_macros(source, &without_layout(&self.file.text.slice(self.original())))
    }
}

/// The macros that are defined in a variant that equals `squeezed`. It reads the source from the top,
/// first taking each macro as undefined, and goes back to the last guess at a mismatch.
fn matching_macros(source: &SeededFile, squeezed: &str) -> Option<BTreeSet<SmolStr>> {
    const MAX_STEPS: usize = 100_000;
    source.require_balanced().ok()?;
    let code = code_between_directives(source);
    // An editor and the disk decode bytes that are not UTF-8 differently.
    let is_guessed = code
        .iter()
        .map(String::as_str)
        .chain([squeezed])
        .any(|text| text.contains(char::REPLACEMENT_CHARACTER));
    let comparable = |text: &str| -> Vec<u8> {
        text.bytes().filter(|byte| byte.is_ascii() || !is_guessed).collect()
    };
    let (code, squeezed): (Vec<_>, _) =
        (code.iter().map(|text| comparable(text)).collect(), comparable(squeezed));
    let mut guesses = vec![Reading::default()];
    for _ in 0..MAX_STEPS {
        let mut reading = guesses.pop()?;
        let is_reading = reading.open.last().is_none_or(|&(is_reading, _)| is_reading);
        let here: &[u8] = if is_reading { &code[reading.directive] } else { &[] };
        if !squeezed[reading.matched..].starts_with(here) {
            continue;
        }
        let Some(directive) = source.source.directives.get(reading.directive) else {
            if reading.matched + here.len() < squeezed.len() {
                continue;
            }
            let defined = reading.macros.into_iter().filter(|(_, is_on)| *is_on);
            return Some(defined.map(|(name, _)| name).collect());
        };

        if let DirectiveKind::If(_) = directive.kind {
            reading.open.push((is_reading, !is_reading));
        }
        let is_settled = reading.open.last().is_none_or(|&(_, is_settled)| is_settled);
        let mut macros = directive.condition().into_iter().flat_map(|condition| &condition.macros);
        if let Some(unknown) =
            macros.find(|used| !is_settled && reading.value(&used.name).is_none())
        {
            reading.open.truncate(
                reading.open.len() - usize::from(matches!(directive.kind, DirectiveKind::If(_))),
            );
            for is_defined in [true, false] {
                guesses.push_mut(reading.clone()).macros.push((unknown.name.clone(), is_defined));
            }
            continue;
        }
        let holds = directive
            .condition()
            .is_none_or(|c| c.holds(&|name| reading.value(name)) == Some(true));
        match (&directive.kind, reading.open.last_mut()) {
            (DirectiveKind::Endif, _) => reading.open.truncate(reading.open.len() - 1),
            (_, Some(open)) if directive.is_conditional() => {
                *open = (holds && !is_settled, holds || is_settled);
            }
            _ => {}
        }
        (reading.directive, reading.matched) =
            (reading.directive + 1, reading.matched + here.len());
        guesses.push(reading);
    }
    None
}

#[derive(Clone, Default)]
struct Reading {
    /// The code before this directive is next.
    directive: usize,
    matched: usize,
    /// For each open conditional, whether its arm is read, and whether no later one may be.
    open: Vec<(bool, bool)>,
    macros: Vec<(SmolStr, bool)>,
}

impl Reading {
    fn value(&self, name: &str) -> Option<bool> {
        self.macros.iter().find(|(known, _)| known == name).map(|&(_, value)| value)
    }
}

fn code_between_directives(source: &SeededFile) -> Vec<String> {
    let (text, directives): (&Text, _) = (&source.file().text, source.source.directives.iter());
    let starts = [0].into_iter().chain(directives.clone().map(|directive| directive.lines().end));
    let ends = directives.map(|directive| directive.line).chain([text.line_count()]);
    starts
        .zip(ends)
        .map(|(start, end)| without_layout(&text.slice(Span::lines(start..end.max(start)))))
        .collect()
}
