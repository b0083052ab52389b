use std::path::Path;
use std::sync::Arc;

use super::list::List;
use super::overlay;
use super::sibling::{Kept, Sibling};
use super::source::Source;
use crate::text::{LineChange, TextFile, file_name, has_extension};

/// One parsed file of a seeded version. Cheap to clone.
#[derive(Clone, Debug)]
pub enum Part {
    List(Arc<List>),
    Source(Source),
    Sibling(Sibling),
    Kept(Arc<Kept>),
}

/// What a file is to the version that it stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `FaultSeeds.h`: which faults are kept, in the order of a matrix's columns, and which are on.
    Header,
    /// `FaultSeeds.org`: every fault, with its order and its file.
    Record,
    /// `FaultSeeds.save`: the whole header, which the handbook's loop puts aside.
    SavedHeader,
    /// How the header's live lines were commented, where no other line shows it.
    OffLines,
    Source,
    /// A `.java`, which may be the sibling of a seeded `.cpp`.
    Java,
    Kept,
}

impl Role {
    pub const HEADER_NAME: &str = "FaultSeeds.h";
    pub const RECORD_NAME: &str = "FaultSeeds.org";
    pub const OFF_LINES_NAME: &str = ".FaultSeeds.h.off";

    const LISTS: [(&str, Self); 5] = [
        (Self::HEADER_NAME, Self::Header),
        (Self::RECORD_NAME, Self::Record),
        ("FaultSeeds.h.org", Self::Record),
        ("FaultSeeds.save", Self::SavedHeader),
        (Self::OFF_LINES_NAME, Self::OffLines),
    ];

    /// Other extensions are left out because backups hold blocks too.
    const SOURCE_EXTENSIONS: &[&str] = &[
        "c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp", "tcc",
        "y", "l",
    ];

    pub fn of(path: &Path) -> Option<Self> {
        let name = file_name(path);
        let list = Self::LISTS.iter().find(|(list, _)| list.eq_ignore_ascii_case(name));
        match list {
            Some(&(_, role)) => Some(role),
            None if name.starts_with('.') => Kept::is_path(path).then_some(Self::Kept),
            None if has_extension(path, &["java"]) => Some(Self::Java),
            None => has_extension(path, Self::SOURCE_EXTENSIONS).then_some(Self::Source),
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Source | Self::Java)
    }

    /// Whether such a file makes its folder a seeded version.
    pub fn starts_a_version(self) -> bool {
        matches!(self, Self::Header | Self::Record)
    }

    /// The usual names of the files that do.
    pub fn version_markers() -> impl Iterator<Item = &'static str> {
        Self::LISTS.into_iter().filter(|(_, role)| role.starts_a_version()).map(|(name, _)| name)
    }
}

/// The root of the version that a file brings into being: that of a header or a record, or that of
/// the overlays whose base it is in.
pub fn version_started_by(path: &Path) -> Option<&Path> {
    match Role::of(path)? {
        role if role.starts_a_version() => path.parent(),
        role if role.is_code() => overlay::root_of_base(path),
        _ => None,
    }
}

impl Part {
    pub fn new(file: TextFile, role: Role) -> Self {
        match role {
            Role::Source => Self::Source(Source::new(file)),
            Role::Java => Self::Sibling(Sibling::new(file)),
            Role::Kept => Self::Kept(Arc::new(Kept::new(file))),
            _ => Self::List(Arc::new(List::new(file, role))),
        }
    }

    /// Follows one edit. A list has a few dozen lines, and is parsed again whole.
    pub fn update(&mut self, file: TextFile, change: LineChange) {
        match self {
            Self::List(list) => *self = Self::new(file, list.role),
            Self::Source(source) => source.update(file.text, change),
            Self::Sibling(_) => *self = Self::new(file, Role::Java),
            Self::Kept(_) => *self = Self::new(file, Role::Kept),
        }
    }

    pub fn file(&self) -> &TextFile {
        match self {
            Self::List(list) => &list.file,
            Self::Source(source) => &source.file,
            Self::Sibling(sibling) => &sibling.file,
            Self::Kept(kept) => &kept.file,
        }
    }

    /// For code, equal where the tokens are.
    pub fn fingerprint(&self) -> Option<u64> {
        match self {
            Self::Source(source) => Some(source.fingerprint()),
            Self::Sibling(sibling) => Some(sibling.fingerprint()),
            Self::List(_) | Self::Kept(_) => None,
        }
    }
}
