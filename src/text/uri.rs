use std::path::Path;

use url::Url;

/// Returns the `file:` URI of `path`, or `None` if `path` is relative.
pub fn from_path(path: &Path) -> Option<Url> {
    let mut uri = Url::from_file_path(path).ok()?;
    // `Url` leaves these characters as they are, but RFC 3986 does not allow them in a path.
    let escaped =
        ['[', ']', '|', '^'].into_iter().fold(uri.path().to_owned(), |path, character| {
            path.replace(character, &format!("%{:02X}", u32::from(character)))
        });
    uri.set_path(&escaped);
    Some(uri)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    #[test]
    fn reserved_characters_are_escaped() {
        let path = std::path::Path::new("/a [1]|^%41#?/é.c");
        let uri = super::from_path(path).unwrap();
        assert_eq!(uri.as_str(), "file:///a%20%5B1%5D%7C%5E%2541%23%3F/%C3%A9.c");
        assert_eq!(uri.to_file_path().unwrap(), path);
    }
}
