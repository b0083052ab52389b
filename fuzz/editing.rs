//! Does to a text what an editor would. Nothing may panic, and an edit must give what a fresh parse does.

use std::path::{Path, PathBuf};

use faultsmith::ide;
use faultsmith::task::Task;
use faultsmith::text::{FileChange, Span, TextEdit, TextFile, merge_adjacent_edits};
use faultsmith::workspace::{Content, Document, Workspace};

pub fn work_on(name: &str, text: &str, others: &[(&str, &str)]) {
    let mut rng = fastrand::Rng::with_seed(text.len() as u64);
    let mut offset = || text.floor_char_boundary(rng.usize(..=text.len()));
    let (one, other, path) = (offset(), offset(), path_of(name));
    let (start, end) = (one.min(other), one.max(other));

    let mut fresh = workspace(others, name, text);
    let mut edited = workspace(others, name, &[&text[..start], &text[end..]].concat());
    let gap = edited.file(&path).unwrap().text.position(start);
    edited.edit(&path, &TextEdit::insert(gap, &text[start..end]));
    edited.propagate_changes();
    // An edit cannot go between the two halves of a CRLF.
    if edited.file(&path) == fresh.file(&path) {
        assert_eq!(edited.diagnostics(&path), fresh.diagnostics(&path));
    }

    fresh.analyse_all(&Task::default()).unwrap();
    let file = fresh.file(&path).unwrap();
    let selection = Span::new(file.text.position(start), file.text.position(end));
    for action in ide::actions(&fresh, &file.at(selection)) {
        if let ide::Effect::Change(change) = action.effect {
            change.files.values().for_each(check_change);
        }
    }
    let (features, at) = (ide::features(&fresh, &path), selection.start);
    drop((features.hover(at), features.completions(at), features.rename(at, "F_new_1")));
    drop((features.lenses(), features.hints(), features.symbols(), features.folds()));
    drop((features.tokens(), features.format(), features.inactive_lines()));
    if let Content::Machine(machine) = fresh.document(&path).unwrap().content() {
        drop(machine.load(&[], &Task::default()));
    }
}

fn check_change(change: &FileChange) {
    if let FileChange::Edit { edits, .. } = change {
        assert!(
            merge_adjacent_edits(edits).is_sorted_by(|a, b| a.span.end <= b.span.start),
            "{edits:?} overlap"
        );
    }
    drop(change.result());
}

fn workspace(others: &[(&str, &str)], name: &str, text: &str) -> Workspace {
    let mut workspace = Workspace::default();
    for (name, text) in others.iter().filter(|other| other.0 != name).chain(&[(name, text)]) {
        workspace.insert(Document::new(TextFile::new(path_of(name), text)));
    }
    workspace.propagate_changes();
    workspace
}

fn path_of(name: &str) -> PathBuf {
    Path::new("/fuzzed").join(name)
}
