//! The settings under `[matrix]`. Each is also a flag.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::Deserialize;

use super::Percent;
use crate::setting::declare_settings;

declare_settings! {
    #[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
    #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
    pub struct Options {
        /// The file of tests [default: the version's only one]
        #[arg(long, value_name = "FILE")]
        pub universe: Option<PathBuf> => resolve_paths,
        /// Builds the program; `sh` runs it in a scratch copy of the version
        #[arg(long, value_name = "COMMAND")]
        pub build: Option<String>,
        /// What the build makes, relative to that copy
        #[arg(long, value_name = "PATH", conflicts_with = "command")]
        pub program: Option<PathBuf>,
        /// Starts the program instead of --program, such as `java -cp ../source Main`
        #[arg(long)]
        pub command: Option<String>,
        /// The directory that tests see as `../inputs` [default: the nearest `inputs`]
        #[arg(long, value_name = "DIR")]
        pub inputs: Option<PathBuf> => resolve_paths,
        /// The directory of the scripts that tests name [default: the nearest `testscripts`]
        #[arg(long, value_name = "DIR")]
        pub scripts: Option<PathBuf> => resolve_paths,
        /// A further directory to copy next to `inputs`; repeatable
        #[arg(long, value_name = "DIR")]
        pub copy: Option<Vec<PathBuf>> => resolve_paths,
        /// Write the matrix to this file, and its column ids next to it
        #[arg(short, long, value_name = "FILE")]
        pub output: Option<PathBuf> => resolve_paths,
        /// How many builds or tests run at once [default: the number of cores]
        #[arg(short, long, value_name = "N")]
        pub jobs: Option<NonZeroUsize>,
        /// How long a test may take on the original [default: 60]
        #[arg(long, value_name = "SECONDS")]
        pub timeout: Option<NonZeroU32>,
        /// How much a test may write [default: 64]
        #[arg(long, value_name = "MIB")]
        pub max_output: Option<NonZeroU32>,
        /// Count another exit status as a detection, which SIR does not
        #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
        pub exit_status: Option<bool>,
        /// Where results are kept for later runs [default: the user's cache]
        #[arg(long, value_name = "DIR")]
        pub cache: Option<PathBuf> => resolve_paths,
        #[arg(skip)]
        pub max_exposure: Option<Percent>,
    }
    exclusive(program, command);
}

impl Options {
    pub fn exposure_limit(&self) -> Percent {
        self.max_exposure.unwrap_or_default()
    }
}
