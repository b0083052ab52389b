//! What each result depends on. A result is reused only under the same key.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::files::Files;
use super::plan::SOURCE;
use super::{Digest, Plan, digest};
use crate::faults::Role;
use crate::matrix::universe::{Test, shell};
use crate::text::{file_name, has_extension};

/// Tools read these without any file naming them. Each is a prefix.
const TOOL_VARIABLES: &[&str] = &[
    "PATH",
    "LANG",
    "LC_",
    "TZ",
    "CC",
    "CXX",
    "CFLAGS",
    "CPP",
    "CPATH",
    "LD",
    "LIBRARY_PATH",
    "CLASSPATH",
    "JAVA",
    "JDK",
    "MALLOC_",
    "ASAN_",
    "UBSAN_",
];
/// These differ from one shell to the next, or are set by the run.
const FLEETING_VARIABLES: &[&str] = &["_", "PWD", "OLDPWD", "SHLVL", "TMPDIR"];

pub struct Keys<'a> {
    /// Of the commands, limits and environment.
    pub setting: Digest,
    /// Of each fault's variant, if it has one.
    pub sources: Vec<Option<Digest>>,
    pub tests: Vec<TestKey<'a>>,
    /// Of all that the shards of one run share, on whatever machines.
    pub fingerprint: Digest,
}

pub struct TestKey<'a> {
    pub digest: Digest,
    /// The inputs that its line names. Nothing if it may reach any.
    pub inputs: Option<Vec<&'a Path>>,
}

impl<'a> Keys<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let (listing, commands) =
            (plan.universe.listing(), format!("{} {}", plan.build, plan.launch.text(SOURCE, None)));
        // A faulty arm may name a file that the original does not.
        let variants = plan.faults.iter().flat_map(|fault| &fault.files).chain([&plan.original]);
        let contents = variants.flat_map(Files::contents).unique_by(|bytes| bytes.as_ptr());
        let code: Vec<_> = contents.chain([commands.as_bytes()]).collect();
        let others = plan.beside.iter().map(|(_, files)| files).chain([&plan.inputs]);
        let in_files: FxHashSet<_> =
            others.flat_map(Files::contents).chain(code.clone()).flat_map(names_in).collect();
        let in_lines: FxHashSet<_> = names_in(listing.as_bytes()).collect();

        // An input concerns only the tests that name it, unless none does, another file does too, or
        // the program knows its own way to the folder.
        let is_way = |text: &[u8]| {
            [&b"inputs/"[..], b"/inputs"]
                .iter()
                .any(|way| memchr::memmem::find(text, way).is_some())
        };
        let knows_the_way = code.iter().copied().any(is_way);
        let is_private = |path: &Path| {
            let name = file_name(path).as_bytes();
            !knows_the_way && in_lines.contains(name) && !in_files.contains(name)
        };
        let shared = plan.inputs.digest_of_those(|path| !is_private(path));
        let beside =
            plan.beside.iter().map(|(place, files)| (place, files.digest())).collect::<Vec<_>>();
        let common = digest((
            (env!("CARGO_PKG_VERSION"), &plan.build, &plan.launch, beside),
            (plan.timeout, plan.max_bytes, plan.compares_status),
        ));

        let words: FxHashSet<_> =
            in_files.union(&in_lines).flat_map(|name| name.split(|b| b"-.+".contains(b))).collect();
        let is_read = |name: &str| {
            TOOL_VARIABLES.iter().any(|prefix| name.starts_with(prefix))
                || words.contains(name.as_bytes()) && !FLEETING_VARIABLES.contains(&name)
        };
        let variables: BTreeMap<_, _> =
            std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_read)).collect();

        let inputs = Inputs::new(&plan.inputs);
        // A file that nothing names may be the log or the result of another shard.
        let is_used = |path: &Path| {
            let name = file_name(path);
            Role::of(path).is_some()
                || name.to_lowercase().contains("make")
                || in_files.contains(name.as_bytes())
                // What is left of a pattern such as `*.opt`.
                || name.rfind('.').is_some_and(|dot| in_files.contains(&name.as_bytes()[dot..]))
                || in_lines.contains(name.as_bytes())
        };
        let used = |files: &Files| files.digest_of_those(is_used);
        let faults =
            plan.faults.iter().map(|fault| (&fault.id, fault.files.as_ref().ok().map(used)));
        // A run's own log grows while it runs, and would keep it from ever resuming.
        let matters = |path: &Path| !has_extension(path, &["log", "html"]) || is_used(path);
        let source = |files: &Files| files.digest_of_those(matters);
        let outside = (outside_files(&commands), outside_headers(&code));
        Self {
            setting: digest((common, source(&plan.original), variables, outside)),
            sources: plan
                .faults
                .iter()
                .map(|fault| fault.files.as_ref().ok().map(source))
                .collect(),
            tests: plan
                .universe
                .tests
                .iter()
                .enumerate()
                .map(|(index, test)| inputs.key(index, test, shared))
                .collect(),
            fingerprint: digest((
                common,
                &listing,
                inputs.whole,
                used(&plan.original),
                faults.collect::<Vec<_>>(),
            )),
        }
    }
}

struct Inputs<'a> {
    files: &'a Files,
    /// A program that is given `a` or `a.c` may open `a.h`.
    by_stem: BTreeMap<&'a [u8], Vec<&'a Path>>,
    folders: BTreeSet<&'a str>,
    whole: Digest,
}

impl<'a> Inputs<'a> {
    fn new(files: &'a Files) -> Self {
        let (mut by_stem, mut folders) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeSet::from(["inputs", ".."]));
        for (path, entry) in &files.0 {
            by_stem.entry(stem(file_name(path).as_bytes())).or_default().push(path.as_path());
            folders.extend(entry.bytes.is_none().then(|| file_name(path)));
        }
        Self { files, by_stem, folders, whole: files.digest() }
    }

    fn key(&self, index: usize, test: &Test, shared: Digest) -> TestKey<'a> {
        let Ok(recipe) = &test.recipe else { return TestKey { digest: 0, inputs: None } };
        let values = test.variables.iter().map(|variable| &variable.value);
        let parts = values.chain(&recipe.input).chain([&recipe.arguments]);
        let line = parts.map(String::as_str).collect::<Vec<_>>().join(" ");
        let is_folder = |word: &str| {
            self.folders
                .contains(word.trim_end_matches(['/', '.']).rsplit('/').next().unwrap_or(word))
                || word.ends_with("..")
        };
        // Scripts know a test by its number.
        let number = recipe.scripts().next().map(|_| index);
        let reaches_any = number.is_some()
            || paths_in(&line).any(|word| {
                is_folder(word) || word.contains('/') && word.contains(['*', '?', '[', '\\'])
            })
            || line.contains(['$', '`'])
            || recipe.input.as_deref().is_some_and(shell::is_expanded);
        let named =
            names_in(line.as_bytes()).filter_map(|name| self.by_stem.get(stem(name))).flatten();
        let inputs: Option<Vec<_>> = (!reaches_any).then(|| named.copied().collect());
        let contents = inputs.as_ref().map_or(self.whole, |paths| {
            digest((
                shared,
                paths.iter().map(|&path| (path, self.files.0[path].digest)).collect::<Vec<_>>(),
            ))
        });
        TestKey {
            digest: digest((recipe, &*test.variables, number, contents, outside_files(&line))),
            inputs,
        }
    }
}

/// What could be the name of a file. A name with other characters is never found, and so counts
/// as shared.
fn names_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_part = |byte: &u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'+' | 128..)
    };
    text.split(move |byte| !is_part(byte)).filter(|name| !name.is_empty())
}

fn stem(name: &[u8]) -> &[u8] {
    name.iter().rposition(|&byte| byte == b'.').map_or(name, |dot| &name[..dot])
}

fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "'\"=:<>|;&()".contains(c))
}

/// The size and time of each file that shell text names by its absolute path.
fn outside_files(text: &str) -> Vec<(u64, Option<SystemTime>)> {
    stamps(paths_in(text).filter(|word| word.starts_with('/')).map(PathBuf::from))
}

/// Those of each header that a source includes by its absolute path, or from a folder of `-I/`.
/// The built original does not show a change to what only a fault uses.
fn outside_headers(code: &[&[u8]]) -> Vec<(u64, Option<SystemTime>)> {
    let (mut names, mut folders) = (BTreeSet::new(), BTreeSet::from([PathBuf::from("/")]));
    let texts = code.iter().flat_map(|bytes| bytes.utf8_chunks());
    for line in texts.flat_map(|chunk| chunk.valid().lines()) {
        if let Some(directive) = line.trim_start().strip_prefix('#') {
            let included = directive.trim_start().strip_prefix("include");
            names.extend(included.and_then(|rest| rest.split(['"', '<', '>']).nth(1)));
        } else if line.contains("-I") {
            let words = [String::new()].into_iter().chain(shlex::Shlex::new(line));
            let searched = words.tuple_windows().filter_map(|(before, word)| {
                word.strip_prefix("-I").or((before == "-I").then_some(&word)).map(PathBuf::from)
            });
            folders.extend(searched.filter(|folder| folder.is_absolute()));
        }
    }
    stamps(folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))))
}

fn stamps(paths: impl Iterator<Item = PathBuf>) -> Vec<(u64, Option<SystemTime>)> {
    paths
        .filter_map(|path| path.metadata().ok())
        .filter(std::fs::Metadata::is_file)
        .map(|file| (file.len(), file.modified().ok()))
        .collect()
}
