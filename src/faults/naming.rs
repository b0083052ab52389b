//! Fault ids, which the handbook writes as `F_ClassInitials_SeederInitials_Number`. Real versions
//! leave out or change any part but the number.

use serde::Deserialize;

use super::{FaultId, Version};
use crate::text::TextFile;

/// Stands in for initials that no setting gives.
const UNKNOWN_SEEDER: &str = "XX";

/// Letters and digits, which can be a word of an id.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Initials(String);

impl TryFrom<String> for Initials {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric());
        is_word.then_some(Self(text)).ok_or("expected initials of the letters A to Z, such as `HD`")
    }
}

impl std::ops::Deref for Initials {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The initials of the person who seeded a fault, if its id holds them.
pub fn seeder(id: &str) -> Option<&str> {
    Name::parse(id)?.seeder
}

/// The next id for a fault in `file`, in the style of that file's faults or else the version's.
pub fn next_id(
    version: &Version,
    file: &TextFile,
    is_java: bool,
    initials: Option<&str>,
) -> FaultId {
    let faults = version.faults();
    let own = version.seeded_file(&file.path).into_iter().flat_map(|file| &file.blocks);
    let own: Vec<_> = own.filter_map(|block| Name::parse(&block.id)).collect();
    let by_this_seeder = own.iter().rfind(|name| name.seeder.is_some() && name.seeder == initials);
    let class = class_initials(file.name());

    let mut name = if let Some(&own) = by_this_seeder.or(own.last()) {
        own
    } else {
        let handbooks = Name {
            prefix: "F_",
            class: is_java.then_some(""),
            seeder: Some(""),
            glued: "",
            number: "0",
        };
        let style = faults.keys().find_map(|id| Name::parse(id)).unwrap_or(handbooks);
        Name { class: style.class.map(|_| class.as_str()), ..style }
    };
    name.seeder = name.seeder.map(|_| initials.unwrap_or(UNKNOWN_SEEDER));
    name.after(faults.keys().copied())
}

#[derive(Clone, Copy)]
struct Name<'a> {
    /// Such as `FAULTY_F_`.
    prefix: &'a str,
    class: Option<&'a str>,
    seeder: Option<&'a str>,
    /// The `V` of `FAULT_V3`.
    glued: &'a str,
    number: &'a str,
}

impl<'a> Name<'a> {
    fn parse(id: &'a str) -> Option<Self> {
        let (stem, number) = id.split_at(id.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        number.parse::<u32>().ok()?;
        let (words, glued) = stem.split_at(stem.rfind('_').map_or(0, |at| at + 1));
        let rest =
            ["FAULTY_", "FAULT_", "F_"].iter().fold(words, |rest, word| rest.trim_prefix(word));
        let (prefix, rest) = (&words[..words.len() - rest.len()], rest.strip_suffix('_'));
        let (class, seeder) = rest.and_then(|rest| rest.rsplit_once('_')).unzip();
        Some(Self { prefix, class, seeder: seeder.or(rest), glued, number })
    }

    /// This name with a number above any that it has among `taken`.
    fn after<'b>(self, taken: impl Iterator<Item = &'b str>) -> FaultId {
        let words: String =
            self.class.into_iter().chain(self.seeder).flat_map(|word| [word, "_"]).collect();
        let stem = [self.prefix, &words, self.glued].concat();
        let last = taken.filter_map(|id| id.strip_prefix(&stem)?.parse::<u32>().ok()).max();
        let width = if self.number.starts_with('0') { self.number.len() } else { 0 };
        format!("{stem}{:0width$}", u64::from(last.unwrap_or_default()) + 1).into()
    }
}

/// `XS` for `XmlSignature.cpp`, and `SO` for `sort.c`.
fn class_initials(file_name: &str) -> String {
    let letters =
        file_name.split('.').next().unwrap_or_default().chars().filter(char::is_ascii_alphabetic);
    let capitals: String = letters.clone().filter(char::is_ascii_uppercase).take(4).collect();
    let initials = if capitals.is_empty() { letters.take(2).collect() } else { capitals };
    if initials.is_empty() { "X".into() } else { initials.to_ascii_uppercase() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    #[test]
    fn the_next_id_follows_the_versions_style() {
        for (in_this_file, elsewhere, expected) in [
            ("", "", "F_XS_AK_1"),
            ("F_AK_9 F_HD_12", "F_AK_10", "F_AK_11"),
            ("", "FAULTY_F_KP_3", "FAULTY_F_AK_1"),
            ("F_B_HD_1", "F_A_AK_4", "F_B_AK_1"),
            ("", "CE_HD_1", "XS_AK_1"),
            ("SIN_AK_1 SI_HD_1", "", "SIN_AK_2"),
            ("", "FAULT_V09", "FAULT_V10"),
        ] {
            let blocks = |ids: &str| -> String {
                ids.split_whitespace().map(|id| format!("#ifdef {id}\n#endif\n")).collect()
            };
            let [this, other] =
                [in_this_file, elsewhere].map(|ids| format!("package a;\n{}", blocks(ids)));
            let fixture = Fixture::from_files([
                ("FaultSeeds.h", ""),
                ("XmlSignature.cpp", &this),
                ("Z.cpp", &other),
            ]);
            assert_eq!(
                next_id(fixture.version(), fixture.file("XmlSignature.cpp"), true, Some("AK")),
                expected
            );
        }
    }
}
