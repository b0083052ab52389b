use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary directory whose name needs escaping in a URI.
pub struct Project {
    root: PathBuf,
    _directory: TempDir,
}

pub struct ProcessOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::Builder::new().prefix("tést [1] ").tempdir().unwrap();
        let project =
            Self { root: dunce::canonicalize(directory.path()).unwrap(), _directory: directory };
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// Creates a copy of the directory `examples`.
    pub fn from_examples() -> Self {
        Self::from_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"))
    }

    pub fn from_directory(directory: &Path) -> Self {
        let project = Self::new(&[]);
        read_files(directory).iter().for_each(|(name, content)| project.write(name, content));
        project
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Reads every file, keyed by its relative path.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        read_files(&self.root)
    }

    /// Runs `faultsmith` with `arguments`, which are separated by whitespace.
    pub fn run(&self, arguments: &str) -> ProcessOutput {
        run_in(&self.root, arguments)
    }

    pub fn command(&self, arguments: &str) -> Command {
        create_command(&self.root, arguments)
    }

    /// Runs the shell `script`, which can call `faultsmith`, up to its first failure.
    pub fn shell(&self, script: &str) -> ProcessOutput {
        let programs = Path::new(super::FAULTSMITH).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
        shell.current_dir(&self.root);
        // Without a command after it, the shell might become the last one, and be killed instead.
        shell.args(["-ec", &format!("{script}\nexit")]).output().unwrap().into()
    }
}

fn read_files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(directory).standard_filters(false).build().flatten();
    let files = entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    files
        .map(|path| (path.strip_prefix(directory).unwrap().into(), fs::read(&path).unwrap()))
        .collect()
}

pub fn run_in(directory: &Path, arguments: &str) -> ProcessOutput {
    create_command(directory, arguments).output().unwrap().into()
}

fn create_command(directory: &Path, arguments: &str) -> Command {
    let mut command = Command::new(super::FAULTSMITH);
    command.current_dir(directory).args(arguments.split_whitespace());
    command
}

impl From<Output> for ProcessOutput {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl ProcessOutput {
    #[track_caller]
    pub fn assert_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_success(self) -> Self {
        self.assert_status(0)
    }

    /// Asserts that the job could not be done, for a reason that contains `expected_text`.
    #[track_caller]
    pub fn assert_refused(self, expected_text: &str) {
        let outcome = self.assert_status(2);
        assert!(outcome.stderr.contains(expected_text), "{}", outcome.stderr);
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }

    #[track_caller]
    pub fn json_list(&self) -> Vec<Value> {
        serde_json::from_value(self.json()).unwrap()
    }
}
