//! This module applies every safe fix, that is, every fix that preserves semantics.

use std::collections::BTreeMap;

use super::Workspace;
use crate::text::{Change, FileChange, FilePath, Span, TextEdit, diff};

impl Workspace {
    /// Returns the combined change of the safe fixes in `paths`, and the number of those fixes.
    ///
    /// A fix that overlaps or adjoins another is deferred to the next round, and each round runs
    /// the rules again.
    pub fn compute_safe_fixes(&self, paths: &[FilePath]) -> (Change, usize) {
        const MAX_ROUNDS: usize = 1000;
        let mut fixed = self.clone();
        let mut fix_count = 0;
        for _ in 0..MAX_ROUNDS {
            let paths_with_diagnostics = paths
                .iter()
                .filter(|path| !fixed.diagnostics(path).is_empty())
                .cloned()
                .collect::<Vec<_>>();
            let (edits, applied_count) = fixed.select_compatible_fixes(&paths_with_diagnostics);
            if applied_count == 0 {
                break;
            }
            for (path, edits) in edits {
                for edit in edits.iter().rev() {
                    fixed.edit(&path, edit);
                }
            }
            fixed.propagate_changes();
            fix_count += applied_count;
        }

        let mut change = Change::default();
        for (old, new) in self
            .documents()
            .zip(fixed.documents())
            .filter(|(old, new)| old.revision() != new.revision() && old.file() != new.file())
        {
            change.edit_all(old.file(), diff::edits(&old.file().text, &new.file().text));
        }
        (change, fix_count)
    }

    /// Selects safe fixes in `paths` that do not conflict. Returns their sorted edits for each
    /// file, and the number of fixes.
    fn select_compatible_fixes(
        &self,
        paths: &[FilePath],
    ) -> (BTreeMap<FilePath, Vec<TextEdit>>, usize) {
        let locations =
            paths.iter().filter_map(|path| self.file(path)).map(|file| file.at(file.text.span()));
        let diagnostics = locations.flat_map(|location| self.diagnostics_with_fixes(&location));
        let mut edits_by_file = BTreeMap::<FilePath, Vec<TextEdit>>::new();
        let mut fix_count = 0;
        for fix in diagnostics
            .filter_map(|diagnostic| diagnostic.fixes.into_iter().find(|fix| fix.is_safe))
        {
            let edits = fix.change.files.iter().flat_map(|(path, change)| match change {
                FileChange::Edit { edits, .. } => edits.iter().map(|edit| (path, edit)).collect(),
                FileChange::Write(_) | FileChange::Delete => Vec::new(),
            });
            let is_disjoint = |selected: &[TextEdit], span: Span| {
                let index = selected.partition_point(|other| other.span.end < span.start);
                selected.get(index).is_none_or(|next| span.end < next.span.start)
            };
            if edits.clone().all(|(path, edit)| {
                edits_by_file.get(path).is_none_or(|selected| is_disjoint(selected, edit.span))
            }) {
                for (path, edit) in edits {
                    let selected = edits_by_file.entry(path.clone()).or_default();
                    selected.insert(
                        selected.partition_point(|other| other.span <= edit.span),
                        edit.clone(),
                    );
                }
                fix_count += 1;
            }
        }
        (edits_by_file, fix_count)
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn the_record_is_repaired_and_nothing_is_guessed_or_deleted() {
        let header = "//- FaultSeeds.h\n//#define F_1\n//#define F_2\n//#define F_GONE_7\n";
        let mut fixture = Fixture::new(&format!(
            "{header}//- FaultSeeds.org\nF_1 9 b.c DUP # why\n//- a.c\n#if F_3\n#elif F_2\n#elif F_1\n#endif\n"
        ));
        let paths: Vec<_> =
            fixture.workspace.documents().map(|document| document.file().path.clone()).collect();
        let (change, fix_count) = fixture.workspace.compute_safe_fixes(&paths);
        fixture.apply(&change);
        assert_eq!(fix_count, 4);
        fixture.assert_files(&format!(
            "{header}//- FaultSeeds.org\nF_1 3 a.c DUP # why\nF_2 2 a.c\nF_3 1 a.c\n"
        ));
    }
}
