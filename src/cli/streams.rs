//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;

/// Writes `content` to standard output. A reader that has exited, such as `head`, is no error.
pub fn print_result(content: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn print_message(message: impl Display) {
    // A failure of standard error cannot be reported anywhere.
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn print_error(error: impl Display) {
    print_message(format_args!("error: {error:#}"));
}
