//! Merges Faultsmith's languages into the user's `languages.toml`, and keeps the user's settings.

use anyhow::Context;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

const BUNDLED_LANGUAGES: &str = include_str!("../../../editors/helix/languages.toml");
const SERVER: &str = "faultsmith";
const SERVERS: &str = "language-servers";

/// Returns the extensions under which Helix looks for a parser library on the system `os`.
pub fn list_library_extensions(os: &str) -> &'static [&'static str] {
    match os {
        "windows" => &["dll"],
        // Helix's releases differ on macOS.
        "macos" => &["so", "dylib"],
        _ => &["so"],
    }
}

pub fn merge_languages(existing: &str) -> anyhow::Result<String> {
    let bundled: DocumentMut = BUNDLED_LANGUAGES.parse().expect("the tests parse it");
    let mut document: DocumentMut = existing.parse()?;

    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let servers = document.entry("language-server").or_insert(implicit.into());
    let servers = servers.as_table_like_mut().context("`language-server` is not a table")?;
    if !servers.contains_key(SERVER) {
        servers.insert(SERVER, detach_table(&bundled["language-server"][SERVER]).into());
    }

    let languages = document.entry("language").or_insert(toml_edit::array());
    for language in bundled["language"].as_array_of_tables().into_iter().flatten() {
        add_language(languages, &detach_table(&language.clone().into()))?;
    }
    let merged = document.to_string();
    Ok(if existing.contains("\r\n") {
        merged.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        merged
    })
}

/// Copies `table` without its comments and its position, which would scatter it among the user's tables.
fn detach_table(table: &Item) -> Table {
    let entries = table.as_table_like().into_iter().flat_map(TableLike::iter);
    entries.map(|(key, value)| (key, value.clone())).collect()
}

fn add_language(languages: &mut Item, bundled: &Table) -> anyhow::Result<()> {
    let is_same =
        |other: &Item| other.get("name").and_then(Item::as_str) == bundled["name"].as_str();
    let found = (0..).map_while(|index| languages.get(index)).position(is_same);
    match (found, languages) {
        (Some(index), languages) => {
            let existing = languages[index].as_table_like_mut().expect("it has a name");
            complete_language(existing, bundled)?;
        }
        (None, Item::ArrayOfTables(tables)) => tables.push(bundled.clone()),
        (None, Item::Value(Value::Array(array))) => array.push(bundled.clone().into_inline_table()),
        (None, _) => anyhow::bail!("`language` is not a list of tables"),
    }
    Ok(())
}

fn complete_language(existing: &mut dyn TableLike, bundled: &Table) -> anyhow::Result<()> {
    for (key, value) in bundled {
        existing.entry(key).or_insert(value.clone());
    }
    let is_faultsmith = |server: &&Value| {
        let name = server.as_inline_table().and_then(|table| table.get("name")).unwrap_or(server);
        name.as_str() == Some(SERVER)
    };
    let mut bundled_servers = bundled.get(SERVERS).and_then(Item::as_array).into_iter().flatten();
    let Some(server) = bundled_servers.find(is_faultsmith) else { return Ok(()) };
    let servers = existing.get_mut(SERVERS).and_then(Item::as_array_mut);
    let servers =
        servers.with_context(|| format!("`{SERVERS}` of{} is not a list", bundled["name"]))?;
    if !servers.iter().any(|server| is_faultsmith(&server)) {
        servers.push(server.clone());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the names of the servers of `language` after a merge, which a second merge must not change.
    fn list_merged_servers(existing: &str, language: &str) -> Vec<String> {
        let merged = merge_languages(existing).unwrap();
        assert_eq!(merge_languages(&merged).unwrap(), merged);
        let merged: toml::Table = toml::from_str(&merged).unwrap();
        assert!(merged["language-server"][SERVER].get("command").is_some());
        let languages = merged["language"].as_array().unwrap().iter();
        let named: Vec<_> = languages.filter(|it| it["name"].as_str() == Some(language)).collect();
        let [only] = named[..] else { panic!("{language} occurs {} times", named.len()) };
        let servers = only[SERVERS].as_array().unwrap().iter();
        servers.map(|it| it.get("name").unwrap_or(it).as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn helixs_own_servers_stay() {
        for existing in ["", "[[language]]\nname = \"c\"\nauto-format = true\n"] {
            assert_eq!(list_merged_servers(existing, "c"), ["clangd", SERVER]);
            assert_eq!(list_merged_servers(existing, "acts"), [SERVER]);
        }
    }

    #[test]
    fn the_users_servers_stay_in_any_spelling() {
        for existing in [
            "[[language]]\nname = \"c\"\nlanguage-servers = [\"ccls\"]",
            "language = [{ name = 'c', language-servers = [{ name = 'ccls' }] }]\nlanguage-server = {}",
        ] {
            assert_eq!(list_merged_servers(existing, "c"), ["ccls", SERVER]);
        }
    }

    #[test]
    fn the_users_text_stays() {
        let existing = "# Mine\n[language-server.faultsmith]\ncommand = 'my/faultsmith' # local\n\n\
                      [[language]]\nname = 'go'\n\n[language.indent]\ntab-width = 3\n";
        for existing in [existing.to_owned(), existing.replace('\n', "\r\n")] {
            assert!(merge_languages(&existing).unwrap().starts_with(&existing));
        }
    }

    #[test]
    fn each_system_gets_the_extension_of_its_libraries() {
        for (os, extension) in [("linux", "so"), ("macos", "dylib"), ("windows", "dll")] {
            assert!(list_library_extensions(os).contains(&extension));
        }
        assert!(
            list_library_extensions(std::env::consts::OS)
                .contains(&std::env::consts::DLL_EXTENSION)
        );
    }

    #[test]
    fn an_invalid_file_is_refused_with_its_line() {
        assert!(merge_languages("\n[[language]\n").unwrap_err().to_string().contains("line 2"));
    }
}
