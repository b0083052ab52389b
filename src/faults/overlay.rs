//! Faults that are kept as edited copies in a parallel tree, as in SIR's Siemens suite.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::edit::Seeded;
use super::source::tokens::fingerprint;
use super::{FaultId, Part, Refusal, Version};
use crate::text::diff::{self, Hunk};
use crate::text::{Change, Location, PieceTable, Position, Span, TextEdit, TextFile};

/// The program without faults.
pub const BASE: &str = "source.alt/source.orig";
/// Holds `v1`, `v2` and so on, one for each fault.
pub const COPIES: &str = "versions.alt/versions.orig";

pub struct Overlays<'a> {
    version: &'a Version,
    pub by_number: BTreeMap<u32, Overlay<'a>>,
}

pub struct Overlay<'a> {
    pub id: FaultId,
    pub folder: PathBuf,
    pub files: Vec<OverlayFile<'a>>,
}

pub struct OverlayFile<'a> {
    pub relative: &'a Path,
    pub copy: &'a Part,
    /// Nothing if the overlay adds the file.
    pub base: Option<&'a Part>,
}

/// The folder above `source.alt`, if `path` is in the base.
pub fn root_of_base(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.ends_with(BASE))?.parent()?.parent()
}

/// Whether `path` is where a base or a copy would be.
pub fn is_in_layout(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with(BASE) || folder.ends_with(COPIES))
}

impl<'a> Overlays<'a> {
    /// Nothing for a version with lists.
    pub fn of(version: &'a Version) -> Option<Self> {
        let (base, copies) = (version.root.join(BASE), version.root.join(COPIES));
        if version.lists().next().is_some()
            || !version.parts().any(|part| part.file().path.starts_with(&base))
        {
            return None;
        }
        let mut by_number = BTreeMap::new();
        for copy in version.parts() {
            let Ok(mut parts) = copy.file().path.strip_prefix(&copies).map(Path::iter) else {
                continue;
            };
            let name = parts.next().and_then(|name| name.to_str()).unwrap_or_default();
            let Some(number) =
                name.strip_prefix('v').and_then(|n| n.parse().ok()).filter(|&n| n > 0)
            else {
                continue;
            };
            let new = || Overlay { id: name.into(), folder: copies.join(name), files: Vec::new() };
            let relative = parts.as_path();
            by_number.entry(number).or_insert_with(new).files.push(OverlayFile {
                relative,
                copy,
                base: version.part(&base.join(relative)),
            });
        }
        Some(Self { version, by_number })
    }

    pub fn base_folder(&self) -> PathBuf {
        self.version.root.join(BASE)
    }

    pub fn get(&self, id: &str) -> Result<&Overlay<'a>, Refusal> {
        let all = self.by_number.values();
        all.clone()
            .find(|overlay| overlay.id == id)
            .ok_or_else(|| Refusal::no_such_fault(id, all.map(|o| o.id.as_str())))
    }

    pub fn holding(&self, path: &Path) -> Option<&Overlay<'a>> {
        self.by_number.values().find(|overlay| path.starts_with(&overlay.folder))
    }

    /// A file of the base with the changes of the chosen overlays. With `equalize`, each place that
    /// any overlay changes is padded to its greatest length.
    pub fn merged(
        &self,
        base: &TextFile,
        chosen: &[&Overlay<'_>],
        equalize: bool,
    ) -> Result<PieceTable, Refusal> {
        let is_chosen = |overlay: &Overlay<'_>| chosen.iter().any(|other| other.id == overlay.id);
        let mut changes = Vec::new();
        for overlay in self.by_number.values().filter(|overlay| equalize || is_chosen(overlay)) {
            for file in overlay
                .files
                .iter()
                .filter(|file| file.base.is_some_and(|b| b.file().path == base.path))
            {
                changes
                    .extend(file.hunks().into_iter().map(|hunk| (hunk, overlay, file.copy.file())));
            }
        }
        changes.sort_by_key(|(hunk, ..)| (hunk.old.start, hunk.old.end));

        let (mut pieces, mut done, mut place_end, mut last_changed_by) =
            (PieceTable::default(), 0, 0, None);
        // How much longer each overlay makes the current place, and the chosen ones together.
        let (mut growth, mut chosen_growth) = (BTreeMap::<&str, i64>::new(), 0);
        for (index, (Hunk { old, new }, overlay, copy)) in changes.iter().enumerate() {
            let grown = new.len() as i64 - old.len() as i64;
            *growth.entry(&overlay.id).or_default() += grown;
            if is_chosen(overlay) {
                if let Some(other) =
                    last_changed_by.replace(&overlay.id).filter(|_| old.start < done)
                {
                    let (name, line) = (base.name(), old.start + 1);
                    return Err(Refusal(format!(
                        "`{other}` and `{}` both change line {line} of {name}",
                        overlay.id
                    )));
                }
                pieces.quote(base, Span::lines(done..old.start));
                pieces.quote(copy, Span::lines(new.clone()));
                (done, chosen_growth) = (old.end, chosen_growth + grown);
            }
            place_end = after_continued_lines(base, place_end.max(old.end));
            if equalize
                && changes.get(index + 1).is_none_or(|(next, ..)| next.old.start > place_end)
            {
                let padding = growth.values().copied().fold(0, i64::max) - chosen_growth;
                pieces.quote(base, Span::lines(done..place_end));
                if place_end < base.text.line_count() {
                    pieces.add(&base.text.line_end().repeat(padding.max(0) as usize));
                }
                (done, growth, chosen_growth) = (place_end, BTreeMap::new(), 0);
            }
        }
        pieces.quote(base, Span::lines(done..base.text.line_count()));
        Ok(pieces)
    }
}

impl Overlay<'_> {
    /// Where each difference from the base starts.
    pub fn changes(&self) -> impl Iterator<Item = Location> {
        self.changed_files().flat_map(|file| {
            let starts =
                file.changed_lines().into_iter().map(|lines| Position::new(lines.start, 0));
            starts.map(|start| file.copy.file().at(Span::empty(start)))
        })
    }

    /// The files whose tokens differ from the base's.
    pub fn changed_files(&self) -> impl Iterator<Item = &OverlayFile<'_>> {
        self.files
            .iter()
            .filter(|file| file.base.and_then(Part::fingerprint) != file.copy.fingerprint())
    }
}

impl OverlayFile<'_> {
    pub fn hunks(&self) -> Vec<Hunk> {
        let base = self.base.map_or_default(|base| base.file().text.clone());
        diff::line_hunks(&base, &self.copy.file().text)
    }

    /// The lines of the copy that differ in more than layout and comments.
    pub fn changed_lines(&self) -> Vec<Range<u32>> {
        let tokens = |part: Option<&Part>, lines: &Range<u32>| {
            fingerprint(
                &part.map_or_default(|part| part.file().text.slice(Span::lines(lines.clone()))),
            )
        };
        let hunks = self
            .hunks()
            .into_iter()
            .filter(|h| tokens(self.base, &h.old) != tokens(Some(self.copy), &h.new));
        hunks.map(|hunk| hunk.new).collect()
    }
}

/// A blank line would end a macro that goes on after a backslash.
fn after_continued_lines(file: &TextFile, line: u32) -> u32 {
    let is_continued = |line: &u32| *line > 0 && file.text.line(line - 1).ends_with('\\');
    (line..file.text.line_count())
        .find(|line| !is_continued(line))
        .unwrap_or(file.text.line_count())
}

/// Copies a file of the base into the next overlay, with the handbook's comment at the line.
pub(super) fn seed(version: &Version, base: &TextFile, lines: Range<u32>) -> Seeded {
    let line = lines.start;
    let last =
        Overlays::of(version).and_then(|overlays| overlays.by_number.into_keys().next_back());
    let id = FaultId::from(format!("v{}", u64::from(last.unwrap_or_default()) + 1));
    let relative = base.path.strip_prefix(version.root.join(BASE)).unwrap_or(&base.path);
    let path = version.root.join(COPIES).join(&*id).join(relative);

    let end = Position::new(line, base.text.line(line).len() as u32);
    let commented =
        PieceTable::from_edited_file(base, &[TextEdit::insert(end, format!(" /* fault {id} */"))]);
    let is_harmless = !base.text.line(line).ends_with('\\')
        && fingerprint(&commented.text()) == fingerprint(&base.text.to_string());
    let mut change = Change::default();
    change.write(path.as_path(), if is_harmless { commented } else { PieceTable::from_file(base) });
    Seeded { id, change, path: path.into(), faulty_lines: lines }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, check_fix};

    const SUBJECT: &str = "
//- source.alt/source.orig/a.c
$0a();$0
b();
c();
//- versions.alt/versions.orig/v1/a.c
x();
y();
b();
c();
//- versions.alt/versions.orig/v2/a.c
a();
b();
//- versions.alt/versions.orig/v10/a.c
z();
b();
c();
";

    fn merged(ids: &[&str], equalize: bool) -> String {
        let fixture = Fixture::new(SUBJECT);
        let overlays = Overlays::of(fixture.version()).unwrap();
        let chosen: Vec<_> = ids.iter().map(|id| overlays.get(id).unwrap()).collect();
        let merged = overlays.merged(fixture.file("source.alt/source.orig/a.c"), &chosen, equalize);
        merged.map_or_else(|refusal| refusal.to_string(), |pieces| pieces.text())
    }

    #[test]
    fn overlays_combine_unless_they_meet() {
        assert_eq!(merged(&["v1", "v2"], false), "x();\ny();\nb();\n");
        assert_eq!(merged(&["v1", "v10"], false), "`v1` and `v10` both change line 1 of a.c");
    }

    #[test]
    fn equalized_overlays_share_their_line_numbers() {
        assert_eq!(merged(&[], true), "a();\n\nb();\nc();\n");
        assert_eq!(merged(&["v1"], true), "x();\ny();\nb();\nc();\n");
        assert_eq!(merged(&["v2"], true), "a();\n\nb();\n\n");
    }

    #[test]
    fn a_new_overlay_gets_the_next_number_and_a_comment() {
        check_fix(
            "Seed a fault",
            SUBJECT,
            "//- versions.alt/versions.orig/v11/a.c\na(); /* fault v11 */\nb();\nc();\n",
        );
    }
}
