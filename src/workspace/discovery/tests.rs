//! These tests create their repositories with the real git, which the code under test never runs.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{FileSearch, IgnoreRules};
use crate::text::disk;

struct TestDirectory(TempDir);

impl TestDirectory {
    /// Creates a directory and runs `script` in it. In the script, `create` writes empty files.
    fn new(script: &str) -> Self {
        let directory = Self(TempDir::new().unwrap());
        let prelude = r#"
            unset $(git rev-parse --local-env-vars)
            export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
            create() { for path; do mkdir -p "$(dirname "$path")"; : > "$path"; done; }
            commit() { git -c user.name=test -c user.email=test@example.org commit -qm test; }
        "#;
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("{prelude}{script}")]).current_dir(directory.0.path());
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        directory
    }

    fn get_path(&self, name: &str) -> PathBuf {
        disk::canonical_path(&self.0.path().join(name))
    }

    /// Asserts that a search of the directory `name` finds exactly the `expected` models, and that
    /// [`IgnoreRules`] agree with the search on every file.
    #[track_caller]
    fn check_search(&self, name: &str, expected: &[&str]) {
        let root = self.get_path(name);
        let mut search = FileSearch::default();
        search.add_tree(&root);
        assert!(search.errors.is_empty(), "{:?}", search.errors);
        let models: BTreeSet<_> = (search.candidates.iter())
            .filter(|path| path.extension().is_some_and(|extension| extension == "acts"))
            .map(|path| path.strip_prefix(&root).unwrap())
            .collect();
        assert_eq!(models, expected.iter().map(Path::new).collect());

        let mut rules = IgnoreRules::new(&root);
        let mut builder = ignore::WalkBuilder::new(self.get_path(""));
        let entries = builder.standard_filters(false).follow_links(true).build().flatten();
        for path in entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file()) {
            let is_found = search.candidates.contains(&path);
            assert_eq!(rules.is_ignored(&path), !is_found, "{}", path.display());
        }
    }
}

#[test]
fn gitignore_files_apply_outside_a_repository() {
    let directory = TestDirectory::new(
        "create sub/a.acts sub/b.acts sub/build/c.acts sub/.hidden/d.acts sub/e.acts sub/f.acts
         printf '/sub/b.acts\\nbuild/\\ne.acts\\n' > .gitignore
         echo '!e.acts' > sub/.gitignore
         echo f.acts > sub/.ignore",
    );
    directory.check_search("", &["sub/a.acts", "sub/e.acts"]);
    directory.check_search("sub", &["a.acts", "e.acts"]);
    directory.check_search("sub/build", &["c.acts"]);
}

#[test]
fn gitignore_above_a_repository_does_not_apply_inside_it() {
    let directory = TestDirectory::new(
        "create a.acts project/b.acts project/sub/c.acts project/sub/d.acts project/sub/e.acts
         echo '*.acts' > .gitignore
         git init -q project
         echo /sub/d.acts > project/.gitignore
         echo e.acts > project/.git/info/exclude",
    );
    directory.check_search("", &["project/b.acts", "project/sub/c.acts"]);
    directory.check_search("project", &["b.acts", "sub/c.acts"]);
    directory.check_search("project/sub", &["c.acts"]);
}

#[test]
fn tracked_files_are_found_with_every_index_format() {
    for setup in [
        "git init -q",
        "git init -q --object-format=sha256",
        "git init -q --object-format=sha256; git config index.skipHash true",
        "git init -q; git config index.version 4",
        "git init -q; git config core.splitIndex true",
    ] {
        let directory = TestDirectory::new(&format!(
            "{setup}
             printf 'build\\nx*\\n' > .gitignore
             create x1.acts .a.acts .hidden/b.acts build/sub/c.acts
             git add -f .
             create d.acts x2.acts .e.acts .hidden/f.acts build/g.acts build/sub/h.acts"
        ));
        let expected = ["x1.acts", ".a.acts", ".hidden/b.acts", "build/sub/c.acts", "d.acts"];
        directory.check_search("", &expected);
    }
}

#[test]
fn worktrees_and_submodules_have_their_own_index() {
    let directory = TestDirectory::new(
        "git init -q library; cd library; create .a.acts; git add .; commit; cd ..
         git init -q main; cd main; create .b.acts; git add .; commit
         git worktree add -q ../linked
         git -c protocol.file.allow=always submodule add -q ../library vendor/library
         printf 'vendor\\nc.acts\\n' > .git/info/exclude
         create vendor/library/c.acts vendor/d.acts ../linked/c.acts ../linked/.e.acts
         git -C ../linked add .e.acts",
    );
    directory.check_search("main", &[".b.acts", "vendor/library/.a.acts", "vendor/library/c.acts"]);
    directory.check_search("linked", &[".b.acts", ".e.acts"]);
}

#[test]
fn a_tracked_link_to_a_directory_is_followed() {
    let directory = TestDirectory::new(
        "create shared/a.acts; git init -q project; cd project
         ln -s ../shared .tracked; git add .; ln -s ../shared .untracked",
    );
    directory.check_search("project", &[".tracked/a.acts"]);
}

#[test]
fn an_unreadable_index_adds_no_files() {
    for corruption in
        [": > .git/index", "echo text >> .git/index", "rm .git/index; mkfifo .git/index"]
    {
        let directory = TestDirectory::new(&format!(
            "git init -q; create a.acts .b.acts; git add .; {corruption}"
        ));
        directory.check_search("", &["a.acts"]);
    }
}

#[test]
fn a_version_includes_the_tracked_sources_of_a_hidden_directory() {
    let directory = TestDirectory::new(
        "git init -q; create FaultSeeds.h .hidden/a.c; git add .; create .hidden/b.c .other/c.c",
    );
    let mut search = FileSearch::default();
    search.add_tree(&directory.get_path(""));
    let expected = ["FaultSeeds.h", ".hidden/a.c"].map(|name| directory.get_path(name));
    assert_eq!(search.dependencies, expected.into());
}

#[test]
fn the_index_is_read_once_and_only_when_it_is_needed() {
    let directory = TestDirectory::new("git init -q; create a.acts .b.acts .c.acts; git add .");
    let index_path = directory.get_path(".git/index");
    let moved_index_path = directory.get_path(".git/moved");
    fs::rename(&index_path, &moved_index_path).unwrap();
    let mut rules = IgnoreRules::new(&directory.get_path(""));
    assert!(!rules.is_ignored(&directory.get_path("a.acts")));
    let mut search = FileSearch::default();
    search.add_dependencies(&directory.get_path(".b.acts"));
    search.add_tree(&directory.get_path(".b.acts"));

    // If either had read the missing index, it would now skip the tracked files.
    fs::rename(&moved_index_path, &index_path).unwrap();
    assert!(!rules.is_ignored(&directory.get_path(".b.acts")));
    search.add_tree(&directory.get_path(""));
    assert!(search.candidates.contains(&directory.get_path(".c.acts")));

    fs::remove_file(&index_path).unwrap();
    assert!(!rules.is_ignored(&directory.get_path(".c.acts")));
}
