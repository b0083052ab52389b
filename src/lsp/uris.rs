//! Converts between URIs and paths. One file can have many URIs, so documents are keyed by path,
//! and the server's messages use the editor's own spelling.

use std::path::{Path, PathBuf};

use dashmap::DashMap;
use tower_lsp_server::gen_lsp_types::Uri;

use crate::text::{FilePath, disk, uri};

#[derive(Default)]
pub struct Uris {
    paths: DashMap<Uri, FilePath>,
    /// The editor's URI of each file and workspace folder that it has opened, and of the linked
    /// directories above those.
    spellings: DashMap<FilePath, Uri>,
}

impl Uris {
    /// Returns the canonical path of `uri`. A document that is not a file gets a relative path.
    pub fn get_path(&self, uri: &Uri) -> FilePath {
        self.paths.get(uri).map_or_else(|| resolve(uri), |path| path.clone())
    }

    pub fn get_uri(&self, path: &Path) -> Uri {
        if let Some(uri) = self.spellings.get(path) {
            return uri.clone();
        }
        let editor_path = path.ancestors().find_map(|directory| {
            let editor_directory = self.spellings.get(directory)?.to_file_path().ok()?;
            Some(editor_directory.join(path.strip_prefix(directory).ok()?))
        });
        uri::from_path(editor_path.as_deref().unwrap_or(path))
            .unwrap_or_else(|| Uri::parse("untitled:unknown").expect("the URI is valid"))
    }

    /// Records the URI of a document that the editor has opened, and returns its path.
    pub fn add_document(&self, uri: &Uri) -> FilePath {
        let path = resolve(uri);
        // Neovim calls an unnamed buffer `file://`, and a directory listing by its directory.
        let path =
            if path.is_absolute() && path.is_dir() { create_virtual_path(uri) } else { path };
        self.paths.insert(uri.clone(), path.clone());
        self.add_spelling(uri, &path);
        path
    }

    /// Records the URI of a workspace folder, and returns its path unless it is not on disk.
    pub fn add_directory(&self, uri: &Uri) -> Option<FilePath> {
        let path = Some(resolve(uri)).filter(|path| path.is_absolute())?;
        self.add_spelling(uri, &path);
        Some(path)
    }

    fn add_spelling(&self, uri: &Uri, path: &FilePath) {
        self.spellings.insert(path.clone(), uri.clone());
        // If the editor reached the path through a link, it reaches the neighbors that way too.
        let editor_path =
            uri.to_file_path().ok().filter(|other| path.is_absolute() && *other != **path);
        for directory in editor_path.iter().flat_map(|path| path.ancestors().skip(1)) {
            let canonical = disk::canonical_path(directory);
            if let Some(uri) = uri::from_path(directory).filter(|_| canonical != directory) {
                self.spellings.entry(canonical.into()).or_insert(uri);
            }
        }
    }
}

/// Returns the canonical path of the directory or file `uri`, without consulting the open documents.
pub fn resolve(uri: &Uri) -> FilePath {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => disk::canonical_path(&path).into(),
        _ => create_virtual_path(uri),
    }
}

/// Creates a relative path, which no directory on disk contains.
fn create_virtual_path(uri: &Uri) -> FilePath {
    PathBuf::from(format!("{}:{}", uri.scheme(), uri.path())).into()
}
