use serde::Serialize;

use crate::acts::{Dialect, convert};
use crate::text::{Change, FilePath};
use crate::workspace::{Content, Workspace};

/// A change to a whole file. It may take long, so it is computed only once the user chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Rewrite {
    /// Apply all safe fixes
    FixAll,
    /// Add a `-- dialect:` comment with the model's dialect
    PinDialect,
    /// Convert all constraints to CNF
    Cnf,
    /// Convert the model to NIST's ACTS text
    Acts,
    /// Convert the model to CTLog's Extended ACTS text
    Ctlog,
}

impl From<Dialect> for Rewrite {
    fn from(dialect: Dialect) -> Self {
        if dialect == Dialect::Acts { Self::Acts } else { Self::Ctlog }
    }
}

impl Rewrite {
    /// Returns the change to `path`, or the reason why there can be none.
    pub fn compute_change(self, workspace: &Workspace, path: &FilePath) -> Result<Change, String> {
        if self == Self::FixAll {
            return Ok(workspace.compute_safe_fixes(std::slice::from_ref(path)).0);
        }
        let Some(Content::Model(model)) =
            workspace.document(path).map(|document| document.content())
        else {
            return Err("this is not a text model".into());
        };
        let edits = match self {
            Self::FixAll => unreachable!("it applies to every kind of file"),
            Self::PinDialect if model.is_pinned() => Ok(Vec::new()),
            Self::PinDialect => Ok(vec![convert::pin(model, model.dialect())]),
            Self::Cnf => convert::to_cnf(model),
            Self::Acts => convert::to_dialect(model, Dialect::Acts),
            Self::Ctlog => convert::to_dialect(model, Dialect::Ctlog),
        };
        let mut edits = edits
            .map_err(|error| format!("line {}: {}", error.span.start.line + 1, error.reason))?;
        edits.retain(|edit| model.file().text.slice(edit.span) != edit.replacement);
        Ok(Change::from_edits(model.file(), edits))
    }
}
