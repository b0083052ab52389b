//! Stands for `process` where there is no `sh` and there are no process groups. A run is refused.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

use super::Result;
use super::execute::{Ending, Ran};
use super::invocation::Invocation;

pub enum Scratch {}
pub enum Lane {}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        Err(io::Error::other("a run needs a Unix system, such as WSL"))
    }

    pub fn path(&self) -> &Path {
        match *self {}
    }

    pub fn lane(&self, _: &str) -> io::Result<Lane> {
        match *self {}
    }
}

impl Lane {
    pub fn run(
        &self,
        _: Invocation,
        _: usize,
        _: impl FnMut(Duration) -> Result<bool>,
    ) -> Result<Ran> {
        match *self {}
    }
}

pub fn seen_through_shell(ending: Ending) -> Ending {
    ending
}

pub fn is_executable(_: &Metadata) -> bool {
    false
}

pub fn make_executable(_: &File) -> io::Result<()> {
    Ok(())
}
