//! Works a server at random, and now and then compares what it shows with a fresh `check`.
//! `FAULTSMITH_SOAK_SEEDS` sets how many runs there are.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::client::{Client, range, uri};
use crate::support::project::Project;

const ROUNDS: usize = 6;
const ACTIONS: usize = 150;
const INTERNAL_ERROR: i64 = -32603;

const REQUESTS: [&str; 15] = [
    "codeAction",
    "codeLens",
    "completion",
    "definition",
    "documentHighlight",
    "documentSymbol",
    "foldingRange",
    "formatting",
    "hover",
    "inlayHint",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
    "unknown",
];
const ODD_TEXT: [&str; 8] = ["\n", "\r\n", "\"", "😀", "/*", "#endif\n", "[", "\t"];
const MALFORMED: [&[u8]; 5] = [
    b"{",
    b"[]",
    b"\xff\xfe",
    br#"{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":7}}"#,
    br#"{"jsonrpc":"2.0","id":"x","method":"textDocument/hover","params":[]}"#,
];

/// A finding's file, line and message.
type Summary = (PathBuf, u64, String);

struct Soak {
    project: Project,
    client: Client,
    rng: Rng,
    /// The examples, as they were.
    originals: Vec<(PathBuf, String)>,
    buffers: BTreeMap<PathBuf, String>,
    unanswered: Vec<i64>,
}

#[test]
fn the_server_never_dies_hangs_or_shows_a_stale_diagnostic() {
    for seed in 0..std::env::var("FAULTSMITH_SOAK_SEEDS").map_or(3, |count| count.parse().unwrap())
    {
        let project = Project::from_examples();
        let files = project.files().into_iter();
        let originals = files
            .map(|(name, bytes)| (project.path(name), String::from_utf8(bytes).unwrap()))
            .collect();
        let (client, rng) = (Client::start(&[project.root()]), Rng::with_seed(seed));
        let mut soak = Soak {
            project,
            client,
            rng,
            originals,
            buffers: BTreeMap::new(),
            unanswered: Vec::new(),
        };
        for round in 0..ROUNDS {
            (0..ACTIONS).for_each(|_| soak.act());
            soak.compare_with_check(&format!("seed {seed}, round {round}"));
        }
    }
}

impl Soak {
    fn act(&mut self) {
        let (path, original) = self.rng.choice(&self.originals).unwrap().clone();
        let (aside, is_open) = (path.with_extension("aside"), self.buffers.contains_key(&path));
        // What fails on disk, such as renaming a file that has gone, is simply not done.
        match self.rng.u32(..20) {
            0 => self.client.send_bytes(self.rng.choice(MALFORMED).unwrap()),
            1 if !is_open => drop(fs::remove_file(&path)),
            2 if !is_open => drop(fs::rename(&aside, &path).or_else(|_| fs::rename(&path, &aside))),
            3..6 if !is_open => fs::write(&path, original).unwrap(),
            1 => self.save(&path),
            2 | 3 => {
                self.buffers.remove(&path);
                self.client.close(&path);
            }
            6..12 => self.send_random_request(&path),
            _ if is_open => self.edit(&path),
            _ => {
                let text = fs::read_to_string(&path).unwrap_or_default();
                self.client.open_with_text(&path, &text);
                self.buffers.insert(path, text);
            }
        }
        // Neither side may fill the other's pipe.
        if self.unanswered.len() > 8 {
            self.collect_answers();
        }
    }

    fn edit(&mut self, path: &PathBuf) {
        let source = &self.rng.choice(&self.originals).unwrap().1;
        let typed = if self.rng.bool() {
            &source[choose_random_range(&mut self.rng, source)]
        } else {
            self.rng.choice(ODD_TEXT).unwrap()
        };
        let text = self.buffers.get_mut(path).unwrap();
        let replaced = choose_random_range(&mut self.rng, text);
        let [[first_line, start], [last_line, end]] =
            [replaced.start, replaced.end].map(|at| position(text, at));
        self.client.edit(path, [first_line, start, last_line, end], typed);
        text.replace_range(replaced, typed);
    }

    /// At any place, in the text or past it.
    fn send_random_request(&mut self, path: &Path) {
        let [line, column, lines] = [(); 3].map(|()| self.rng.usize(..24));
        let range = range([line, column, line + lines / 8, column]);
        let params = json!({
            "textDocument": { "uri": uri(path) },
            "position": range["start"],
            "range": range,
            "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
            "newName": "F_renamed_1",
        });
        let id = self
            .client
            .send_request(&format!("textDocument/{}", self.rng.choice(REQUESTS).unwrap()), &params);
        if self.rng.u32(..4) == 0 {
            self.client.notify("$/cancelRequest", &json!({ "id": id }));
        }
        self.unanswered.push(id);
    }

    fn save(&mut self, path: &PathBuf) {
        fs::write(path, &self.buffers[path]).unwrap();
        self.client
            .notify("textDocument/didSave", &json!({ "textDocument": { "uri": uri(path) } }));
    }

    fn collect_answers(&mut self) {
        for id in std::mem::take(&mut self.unanswered) {
            let response = self.client.wait_for_response(id);
            assert_ne!(response["error"]["code"], INTERNAL_ERROR, "{response}");
        }
        self.client.log.clear();
    }

    fn compare_with_check(&mut self, when: &str) {
        self.collect_answers();
        self.buffers.clone().keys().for_each(|path| self.save(path));
        let fresh = self.project.run("check --format json").json_list();
        let summary = |path: PathBuf, line: &Value, diagnostic: &Value| {
            (path, line.as_u64().unwrap(), diagnostic["message"].to_string())
        };
        let placed = fresh
            .iter()
            .map(|it| summary(self.project.path(it["path"].as_str().unwrap()), &it["line"], it));
        let mut expected: Vec<_> =
            placed.map(|(path, line, message)| (path, line - 1, message)).collect();
        expected.sort();

        let deadline = Instant::now() + Duration::from_secs(20);
        loop {
            self.client.read_pending_messages();
            let shown = self
                .client
                .list_published_diagnostics()
                .map(|(path, it)| summary(path.clone(), &it["range"]["start"]["line"], it));
            let mut shown: Vec<_> = shown.collect();
            shown.sort();
            if shown == expected || Instant::now() > deadline {
                let only_in = |a: &[Summary], b: &[Summary]| {
                    a.iter().filter(|it| !b.contains(it)).cloned().collect::<Vec<_>>()
                };
                assert!(
                    shown == expected,
                    "{when}: stale {:#?}, missing {:#?}",
                    only_in(&shown, &expected),
                    only_in(&expected, &shown)
                );
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

/// Up to 40 bytes, which split neither a character nor a CRLF.
fn choose_random_range(rng: &mut Rng, text: &str) -> std::ops::Range<usize> {
    let boundary = |at: usize| {
        let at = text.floor_char_boundary(at);
        at - usize::from(text[..at].ends_with('\r'))
    };
    let start = rng.usize(..=text.len());
    boundary(start)..boundary(start + rng.usize(..40))
}

fn position(text: &str, at: usize) -> [usize; 2] {
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    [text[..at].matches('\n').count(), text[line_start..at].encode_utf16().count()]
}
