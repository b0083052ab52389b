//! A small editor that speaks the protocol to a server process.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp_server::gen_lsp_types::Uri;

/// A server is killed after this long, so that waiting for it fails.
const TIMEOUT: Duration = Duration::from_secs(90);

const ERROR_MESSAGE_TYPE: u32 = 1;

pub struct Client {
    process: Arc<Mutex<Child>>,
    _watchdog: Sender<()>,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    next_id: i64,
    /// Everything that the server has sent, except diagnostics and its log.
    pub log: Vec<Value>,
    /// The text of each `window/logMessage`.
    pub log_lines: Vec<String>,
    /// The latest `publishDiagnostics` of each file.
    published: HashMap<PathBuf, Value>,
    versions: HashMap<PathBuf, i64>,
    pub capabilities: Value,
    /// The settings with which `workspace/configuration` is answered.
    pub configuration: Value,
    /// Whether `workspace/applyEdit` is applied to the files on disk, which must be ASCII.
    pub saves_edits: bool,
    /// The time at which the last message had been read, before it was decoded.
    pub arrival: Instant,
}

pub fn uri(path: &Path) -> String {
    faultsmith::text::uri::from_path(path).unwrap().into()
}

pub fn range([start_line, start, end_line, end]: [usize; 4]) -> Value {
    json!({ "start": { "line": start_line, "character": start }, "end": { "line": end_line, "character": end } })
}

/// Returns the capabilities of a modern editor that counts UTF-16 units.
pub fn capabilities() -> Value {
    json!({
        "workspace": {
            "applyEdit": true,
            "configuration": true,
            "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create"] },
            "codeLens": { "refreshSupport": true },
        },
        "window": { "workDoneProgress": true },
        "textDocument": {
            "publishDiagnostics": { "relatedInformation": true },
            "hover": { "contentFormat": ["markdown"] },
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } },
                "isPreferredSupport": true,
            },
        },
    })
}

impl Client {
    pub fn start(directories: &[&Path]) -> Self {
        Self::start_with(directories, &capabilities())
    }

    pub fn start_with(directories: &[&Path], capabilities: &Value) -> Self {
        Self::launch(Command::new(super::FAULTSMITH).arg("lsp"), directories, capabilities)
    }

    pub fn launch(command: &mut Command, directories: &[&Path], capabilities: &Value) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdin, stdout) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        let (process, (watchdog, drop_signal)) = (Arc::new(Mutex::new(process)), channel());
        let watched = process.clone();
        std::thread::spawn(move || {
            if drop_signal.recv_timeout(TIMEOUT) == Err(RecvTimeoutError::Timeout) {
                let _ = watched.lock().unwrap().kill();
            }
        });
        let mut client = Self {
            process,
            _watchdog: watchdog,
            stdin,
            stdout: BufReader::new(stdout),
            next_id: 0,
            log: Vec::new(),
            log_lines: Vec::new(),
            published: HashMap::new(),
            versions: HashMap::new(),
            capabilities: Value::Null,
            configuration: Value::Null,
            saves_edits: false,
            arrival: Instant::now(),
        };

        let directories: Vec<_> = directories
            .iter()
            .map(|directory| json!({ "uri": uri(directory), "name": "folder" }))
            .collect();
        let params = json!({ "processId": null, "rootUri": null, "workspaceFolders": directories, "capabilities": capabilities });
        client.capabilities = client.request("initialize", &params)["capabilities"].take();
        client.notify("initialized", &json!({}));
        client
    }

    pub fn process_id(&self) -> u32 {
        self.process.lock().unwrap().id()
    }

    pub fn notify(&mut self, method: &str, params: &Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request without waiting, and returns its id.
    pub fn send_request(&mut self, method: &str, params: &Value) -> i64 {
        self.next_id += 1;
        self.send(json!({ "id": self.next_id, "method": method, "params": params }));
        self.next_id
    }

    /// Returns the whole response to the request `id`, which may be an error.
    pub fn wait_for_response(&mut self, id: i64) -> Value {
        self.wait_for_message(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: &Value) -> Value {
        let id = self.send_request(method, params);
        let mut response = self.wait_for_response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    /// Sends a request about a position in the file `path`, and returns its result.
    #[track_caller]
    pub fn request_at(
        &mut self,
        method: &str,
        path: &Path,
        [line, character]: [usize; 2],
        mut params: Value,
    ) -> Value {
        params["textDocument"] = json!({ "uri": uri(path) });
        params["position"] = json!({ "line": line, "character": character });
        self.request(method, &params)
    }

    pub fn send_command(&mut self, command: &str, argument: &Value) -> i64 {
        self.send_request(
            "workspace/executeCommand",
            &json!({ "command": command, "arguments": [argument] }),
        )
    }

    /// Runs `command`, and returns the whole response, which may be an error.
    pub fn execute(&mut self, command: &str, argument: &Value) -> Value {
        let id = self.send_command(command, argument);
        self.wait_for_response(id)
    }

    /// Waits for a message with `method`, and returns its parameters.
    pub fn wait_for_params(&mut self, method: &str) -> Value {
        self.wait_for_message(|message| message["method"] == method)["params"].take()
    }

    pub fn wait_for_message(&mut self, predicate: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.log.iter().position(&predicate) {
                return self.log.remove(index);
            }
            self.read_next_message();
        }
    }

    pub fn open(&mut self, path: &Path) {
        self.open_with_text(path, &std::fs::read_to_string(path).unwrap());
    }

    pub fn open_with_text(&mut self, path: &Path, text: &str) {
        self.versions.insert(path.to_owned(), 1);
        self.open_uri(&uri(path), "plaintext", text);
    }

    pub fn open_uri(&mut self, uri: &str, language: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", &json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, path: &Path, range_bounds: [usize; 4], text: &str) {
        let version = self.versions.get_mut(path).unwrap();
        *version += 1;
        let document = json!({ "uri": uri(path), "version": version });
        let changes = json!([{ "range": range(range_bounds), "text": text }]);
        self.notify(
            "textDocument/didChange",
            &json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub fn replace_text(&mut self, path: &Path, text: &str) {
        self.edit(path, [0, 0, u32::MAX as usize >> 1, 0], text);
    }

    pub fn close(&mut self, path: &Path) {
        self.versions.remove(path);
        self.notify("textDocument/didClose", &json!({ "textDocument": { "uri": uri(path) } }));
    }

    /// Returns the diagnostics of the open file `path`, as of its last edit.
    pub fn wait_for_current_diagnostics(&mut self, path: &Path) -> &[Value] {
        while self
            .published
            .get(path)
            .is_none_or(|published| published["version"] != self.versions[path])
        {
            self.read_next_message();
        }
        self.published[path]["diagnostics"].as_array().unwrap()
    }

    /// Waits until a file shows exactly these codes.
    pub fn wait_for_codes(&mut self, path: &Path, codes: &[&str]) {
        self.wait_for_diagnostics(path, |shown| shown.iter().map(|found| &found["code"]).eq(codes));
    }

    pub fn wait_for_diagnostics(&mut self, path: &Path, predicate: impl Fn(&[Value]) -> bool) {
        while !self
            .published
            .get(path)
            .is_some_and(|shown| predicate(shown["diagnostics"].as_array().unwrap()))
        {
            self.read_next_message();
        }
    }

    /// Reads everything that the server has sent so far.
    pub fn read_pending_messages(&mut self) {
        let id = self.send_request("unknownRequest", &Value::Null);
        self.wait_for_response(id);
    }

    /// Returns every diagnostic that the editor shows, with its file.
    pub fn list_published_diagnostics(&self) -> impl Iterator<Item = (&PathBuf, &Value)> {
        self.published.iter().flat_map(|(path, params)| {
            params["diagnostics"].as_array().unwrap().iter().map(move |it| (path, it))
        })
    }

    pub fn has_published(&self, path: &Path) -> bool {
        self.published.contains_key(path)
    }

    pub fn list_actions(&mut self, path: &Path, range_bounds: [usize; 4]) -> Vec<Value> {
        let params = json!({ "textDocument": { "uri": uri(path) }, "range": range(range_bounds), "context": { "diagnostics": [] } });
        serde_json::from_value::<Option<_>>(self.request("textDocument/codeAction", &params))
            .unwrap()
            .unwrap_or_default()
    }

    #[track_caller]
    pub fn find_action(&mut self, path: &Path, range_bounds: [usize; 4], title: &str) -> Value {
        let actions = self.list_actions(path, range_bounds);
        let found =
            actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        found.unwrap_or_else(|| panic!("no {title:?} in {actions:#?}")).clone()
    }

    /// Sends `exit` with standard input still open, and returns the status.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", &Value::Null);
        while read_message(&mut self.stdout).is_some() {}
        self.process.lock().unwrap().wait().unwrap().code()
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        self.stdin
            .write_all(
                &[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat(),
            )
            .unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        self.send_bytes(message.to_string().as_bytes());
    }

    fn read_next_message(&mut self) {
        let body = read_message(&mut self.stdout).unwrap_or_else(|| {
            panic!("the server has ended after {} and {}", json!(self.log), json!(self.published))
        });
        self.arrival = Instant::now();
        let mut message: Value = serde_json::from_slice(&body).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            let uri = Uri::parse(message["params"]["uri"].as_str().unwrap()).unwrap();
            let path = uri.to_file_path().unwrap_or_else(|()| uri.as_str().into());
            self.published.insert(path, message["params"].take());
            return;
        }
        // The server catches its panics, so only its log shows them.
        if message["method"] == "window/logMessage" {
            assert_ne!(message["params"]["type"], ERROR_MESSAGE_TYPE, "{message}");
            self.log_lines.push(message["params"]["message"].as_str().unwrap().into());
            return;
        }
        if self.saves_edits && message["method"] == "workspace/applyEdit" {
            save_edit(&message["params"]["edit"]);
        }
        if let Some((method, id)) = message["method"].as_str().zip(message.get("id")) {
            let result = match method {
                "workspace/applyEdit" => json!({ "applied": true }),
                "window/showDocument" => json!({ "success": true }),
                "workspace/configuration" => json!([self.configuration]),
                _ => Value::Null,
            };
            self.send(json!({ "id": id, "result": result }));
        }
        self.log.push(message);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let mut process = self.process.lock().unwrap();
        let _ = process.kill();
        let _ = process.wait();
    }
}

/// Returns the ASCII `text` after the protocol's `edits`.
pub fn apply_text_edits(text: &str, edits: &Value) -> String {
    let get_offset = |position: &Value| {
        let [line, character] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + character
    };
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let offsets = get_offset(&edit["range"]["start"])..get_offset(&edit["range"]["end"]);
        result.replace_range(offsets, edit["newText"].as_str().unwrap());
    }
    result
}

fn save_edit(edit: &Value) {
    for change in edit["documentChanges"].as_array().unwrap() {
        let uri = Uri::parse(change["textDocument"]["uri"].as_str().unwrap()).unwrap();
        let path = uri.to_file_path().unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, apply_text_edits(&text, &change["edits"])).unwrap();
    }
}

fn read_message(reader: &mut BufReader<ChildStdout>) -> Option<Vec<u8>> {
    let headers = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length =
        headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let mut body = vec![0; length];
    reader.read_exact(&mut body).ok()?;
    Some(body)
}
