//! Finds and reads all that a run needs.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{Files, Reader};
use super::{Result, digest, refusal};
use crate::faults::seeded::Choice;
use crate::faults::{Fault, FaultId, Role, Version, tree};
use crate::matrix::layout::{self, Place};
use crate::matrix::results::Code;
use crate::matrix::saved::Saved;
use crate::matrix::shard::Share;
use crate::matrix::universe::{Universe, shell};
use crate::matrix::{Matrix, Options, column_ids};
use crate::text::{disk, file_name, has_extension, message_format};
use crate::workspace::discovery;
use crate::workspace::settings::Settings;

pub struct Plan {
    pub universe: Universe,
    /// The directories that a run copies: the version, the scripts and those of `copy`.
    pub copied_directories: Vec<PathBuf>,
    /// The universe and the directory of inputs.
    pub test_inputs: Vec<PathBuf>,
    pub(super) build: String,
    pub(super) launch: Launch,
    pub(super) original: Files,
    pub(super) faults: Vec<Variant>,
    pub(super) code: Code,
    pub(super) inputs: Files,
    /// The scripts and further folders, by their places in the subject.
    pub(super) beside: Vec<(PathBuf, Files)>,
    /// The subject's folder under `experiment_root`.
    pub(super) subject: String,
    pub(super) jobs: usize,
    pub(super) timeout: Duration,
    pub(super) max_bytes: usize,
    pub(super) compares_status: bool,
    pub(super) journal: PathBuf,
}

#[derive(Hash)]
pub(super) enum Launch {
    /// Relative to the copy of the version.
    Program(PathBuf),
    /// Shell text.
    Command(String),
}

pub(super) struct Variant {
    pub id: FaultId,
    /// Or why there are none.
    pub files: std::result::Result<Files, String>,
}

/// Which faults to run.
#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    All,
    Faults(Vec<FaultId>),
    Shard(Share),
}

/// From the folder that tests run in.
pub(super) const SOURCE: &str = "../source";
pub(super) const SCRIPTS: &str = "testplans.alt/testscripts";

impl Plan {
    pub fn new(version: &Version, settings: &Settings) -> Result<Self> {
        let (options, place) = (&settings.matrix, Place::of_version(&version.root));
        let build =
            options.build.clone().ok_or_else(|| missing("how to build the program", "build"))?;
        let launch = Launch::new(options)?;
        let universe = Universe::new(disk::read(&universe_of(&version.root, options)?)?);
        let (ids, path) = (column_ids(version), &universe.file.path);
        if universe.tests.is_empty() {
            return Err(refusal(format!("{} has no tests", path.display())));
        }
        if ids.is_empty() {
            return Err(refusal("this version lists no faults"));
        }
        Matrix::require_within_limits(universe.tests.len(), ids.len()).map_err(refusal)?;

        let nearest = |names: &[&str]| {
            let folders = [Some(place.subject), path.parent(), Some(&*version.root)];
            let mut paths = folders
                .into_iter()
                .flatten()
                .flat_map(|folder| names.iter().map(move |name| folder.join(name)));
            paths.find(|path| path.is_dir())
        };
        let inputs = options.inputs.clone().or_else(|| nearest(&["inputs", "../inputs"]));
        let scripts = options.scripts.clone().or_else(|| nearest(&[SCRIPTS, "testscripts"]));
        let mut reader = Reader::new();
        let beside = folders_beside(scripts.as_deref(), options, &mut reader)?;
        let inputs = inputs.as_deref().map(disk::canonical_path);
        let copied = scripts.iter().chain(options.copy.iter().flatten()).cloned();
        let copied_directories = copied.chain([version.root.to_path_buf()]).collect();
        let test_inputs = inputs.iter().cloned().chain([path.to_path_buf()]).collect();
        let journal = cache(options)?.join(format!("{:032x}", digest((&version.root, path))));

        // Were these copied with the sources, each edit of one would rerun everything.
        let matrices =
            options.output.iter().flat_map(|path| [path.clone(), layout::partial_path(path)]);
        let apart: Vec<_> = matrices
            .flat_map(|matrix| [Saved::path_beside(&matrix), matrix])
            .chain(
                [Some(path.to_path_buf()), inputs.clone(), options.cache.clone()]
                    .into_iter()
                    .flatten(),
            )
            .chain(
                disk::list_directory(&version.root)
                    .filter(|path| discovery::is_matrix_related(path)),
            )
            .filter(|path| !version.root.starts_with(path))
            .collect();
        let is_left_out = |file: &Path| {
            is_litter(file) && file.is_file() || apart.iter().any(|other| file.starts_with(other))
        };
        let mut variant = |choice: Choice| {
            let choice = Choice { features: settings.features(), equalize: true, ..choice };
            tree::variant(version, &choice).map(|tree| reader.tree(&tree, is_left_out))
        };
        let original = variant(Choice::default())??;
        let faults = ids.into_iter().map(|id| {
            let files = match variant(Choice::only(&id)) {
                Ok(files) => Ok(files?),
                Err(refusal) => Err(refusal.0),
            };
            Ok(Variant { id, files })
        });
        let faults = faults.collect::<Result<_>>()?;
        let checksum = |fault: Fault<'_>| Some((fault.id.clone(), fault.code_checksum()?));
        let cores = || std::thread::available_parallelism().ok();
        Ok(Self {
            subject: subject_name(&universe, &beside)
                .unwrap_or_else(|| file_name(place.subject).into()),
            inputs: inputs.map(|folder| reader.folder(&folder)).transpose()?.unwrap_or_default(),
            jobs: options.jobs.or_else(cores).map_or(1, usize::from),
            timeout: Duration::from_secs(options.timeout.map_or(60, NonZeroU32::get).into()),
            max_bytes: (options.max_output.map_or(64, NonZeroU32::get) as usize) << 20,
            compares_status: options.exit_status.unwrap_or_default(),
            code: version.faults().into_values().filter_map(checksum).collect(),
            universe,
            copied_directories,
            test_inputs,
            build,
            launch,
            original,
            faults,
            beside,
            journal,
        })
    }
}

/// The configured universe, or else the version's only one.
fn universe_of(root: &Path, options: &Options) -> Result<PathBuf> {
    if let Some(path) = &options.universe {
        return Ok(path.clone());
    }
    let place = Place::of_version(root);
    let in_folder = |folder: PathBuf| {
        let mut found: Vec<_> = disk::list_directory(&folder)
            .filter(|path| Universe::is_path(path) && path.is_file())
            .collect();
        found.sort();
        Some(found).filter(|found| !found.is_empty())
    };
    let folders = [root.to_owned(), place.folder(layout::PLANS), place.subject.join(layout::PLANS)];
    match &folders.into_iter().find_map(in_folder).unwrap_or_default()[..] {
        [only] => Ok(only.clone()),
        [] => Err(missing("which file lists the tests", "universe")),
        several => {
            let names = message_format::join_list(several.iter().map(|path| path.display()), "or");
            Err(missing(&format!("whether to run {names}"), "universe"))
        }
    }
}

impl Selection {
    pub(super) fn holds(&self, column: usize, id: &FaultId) -> bool {
        match self {
            Self::All => true,
            Self::Faults(ids) => ids.contains(id),
            Self::Shard(share) => share.holds(column),
        }
    }

    pub(super) fn require_known(&self, plan: &Plan) -> Result<()> {
        let Self::Faults(ids) = self else { return Ok(()) };
        let known = || plan.faults.iter().map(|fault| fault.id.as_str());
        ids.iter().find(|id| known().all(|known| known != *id)).map_or(Ok(()), |id| {
            let hint = message_format::suggest_similar_names(id, known());
            Err(refusal(format!(
                "`{id}` is not in {}, so it has no column{hint}",
                Role::HEADER_NAME
            )))
        })
    }
}

impl Launch {
    fn new(options: &Options) -> Result<Self> {
        match (&options.program, &options.command) {
            (Some(_), Some(_)) => Err(refusal("give `program` or `command`, not both")),
            (None, None) => Err(missing("what the build makes", "program")),
            (None, Some(command)) => Ok(Self::Command(command.clone())),
            (Some(path), None) if path.is_absolute() => Err(refusal(
                "`program` must be relative to the version, or every fault would run the same file",
            )),
            (Some(path), None) => Ok(Self::Program(path.clone())),
        }
    }

    /// Shell text, given the way to the copy of the version.
    pub fn text(&self, source: impl AsRef<Path>, driver: Option<&str>) -> String {
        let inside =
            |path: &Path| shell::quoted(&source.as_ref().join(path).to_string_lossy()).into_owned();
        match (self, driver) {
            (Self::Command(command), driver) => format!("{command} {}", driver.unwrap_or_default()),
            (Self::Program(_), Some(driver)) => inside(Path::new(driver)),
            (Self::Program(path), None) => {
                let java = if has_extension(path, &["jar"]) { "java -jar " } else { "" };
                format!("{java}{}", inside(path))
            }
        }
    }
}

/// What editors and schedulers write while a run goes on.
fn is_litter(path: &Path) -> bool {
    let name = file_name(path);
    let is_log = name == "nohup.out" || name.starts_with("slurm-") && has_extension(path, &["out"]);
    is_log || name.ends_with('~') || name.starts_with(".tmp") || has_extension(path, &["swp"])
}

fn missing(what: &str, name: &str) -> super::Error {
    refusal(format!(
        "say {what}, with --{name} or with `{name}` under [matrix] in {}",
        Settings::FILE_NAME
    ))
}

fn cache(options: &Options) -> Result<PathBuf> {
    use etcetera::BaseStrategy;
    let own = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("faultsmith/runs"));
    options.cache.clone().or_else(own).ok_or_else(|| missing("where to keep results", "cache"))
}

fn folders_beside(
    scripts: Option<&Path>,
    options: &Options,
    reader: &mut Reader,
) -> Result<Vec<(PathBuf, Files)>> {
    let mut beside = Vec::new();
    if let Some(scripts) = scripts {
        let mut files = reader.folder(scripts)?;
        // Archives and version control lose that bit.
        files.make_executable();
        beside.push((SCRIPTS.into(), files));
    }
    for folder in options.copy.iter().flatten() {
        let name = file_name(folder);
        if ["", "source", "scripts", "inputs", "outputs"].contains(&name) {
            return Err(refusal(format!(
                "cannot copy {}: a run has its own `{name}`",
                folder.display()
            )));
        }
        beside.push((name.into(), reader.folder(folder)?));
    }
    Ok(beside)
}

pub(super) fn scripts_among(beside: &[(PathBuf, Files)]) -> Option<&Files> {
    beside.iter().find(|(place, _)| place == SCRIPTS).map(|(_, files)| files)
}

/// What the tests call the subject, which need not be the name that its folder has now.
fn subject_name(universe: &Universe, beside: &[(PathBuf, Files)]) -> Option<String> {
    let named_in = |text: &str| {
        text.split("experiment_root").skip(1).find_map(|rest| {
            let (name, rest) = rest.trim_start_matches('}').strip_prefix('/')?.split_once('/')?;
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
                && !name.starts_with('.');
            let is_subject = ["source", "inputs", "outputs", "testplans"]
                .iter()
                .any(|own| rest.starts_with(own));
            (is_plain && is_subject).then(|| name.to_owned())
        })
    };
    let scripts = scripts_among(beside).into_iter().flat_map(Files::contents);
    named_in(&universe.listing())
        .or_else(|| scripts.map(disk::decode).find_map(|text| named_in(&text)))
}
