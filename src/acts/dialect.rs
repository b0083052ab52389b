use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// NIST's ACTS: quoted enum values, and any expression as a constraint.
    Acts,
    /// CTLog's Extended ACTS: bare values, auxiliaries, and constraints in CNF.
    Ctlog,
}

/// What one line says about its file's dialect.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clue {
    pub bare_values: u16,
    pub quoted_values: u16,
    pub sign: Option<Sign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    ActsComment,
    CtlogComment,
    AuxiliarySection,
    Label,
}

/// The sum of a file's clues.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    bare_values: i64,
    quoted_values: i64,
    signs: [i64; 4],
}

impl Dialect {
    /// The line that pins it.
    pub fn comment(self) -> String {
        format!("-- dialect: {self}")
    }
}

impl Evidence {
    pub fn add(&mut self, clue: Clue) {
        self.count(clue, 1);
    }

    pub fn remove(&mut self, clue: Clue) {
        self.count(clue, -1);
    }

    /// A comment decides, then the setting, then how the file is written.
    pub fn dialect(&self, setting: Option<Dialect>) -> Dialect {
        let has = |sign: Sign| self.signs[sign as usize] > 0;
        let pinned = [(Sign::CtlogComment, Dialect::Ctlog), (Sign::ActsComment, Dialect::Acts)];
        let pinned = pinned.into_iter().find(|&(sign, _)| has(sign)).map(|(_, dialect)| dialect);
        let is_ctlog = has(Sign::AuxiliarySection)
            || self.bare_values > self.quoted_values
            || self.bare_values + self.quoted_values == 0 && has(Sign::Label);
        pinned.or(setting).unwrap_or(if is_ctlog { Dialect::Ctlog } else { Dialect::Acts })
    }

    pub fn is_pinned(&self) -> bool {
        self.signs[Sign::ActsComment as usize] + self.signs[Sign::CtlogComment as usize] > 0
    }

    fn count(&mut self, clue: Clue, times: i64) {
        self.bare_values += times * i64::from(clue.bare_values);
        self.quoted_values += times * i64::from(clue.quoted_values);
        if let Some(sign) = clue.sign {
            self.signs[sign as usize] += times;
        }
    }
}

impl FromStr for Dialect {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "acts" => Ok(Self::Acts),
            "ctlog" => Ok(Self::Ctlog),
            _ => Err("expected the dialect `acts` or `ctlog`"),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Acts => "acts",
            Self::Ctlog => "ctlog",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Dialect::{self, Acts, Ctlog};
    use crate::acts::Model;
    use crate::text::TextFile;

    #[track_caller]
    fn check(constraints: &str, setting: Option<Dialect>, expected: Dialect) {
        let text =
            format!("[Parameter]\np (enum) : a, b\nn (int) : 1\n[Constraint]\n{constraints}");
        assert_eq!(Model::new(TextFile::new("m", &text), setting).dialect(), expected);
    }

    #[test]
    fn the_commoner_way_to_write_values_decides() {
        check("p = a || p = b\np != \"a\"", None, Ctlog);
        check("C1: p = \"a\" || p = \"b\"\np != a", None, Acts);
    }

    #[test]
    fn labels_decide_only_without_enum_values() {
        check("C1: n = 1", None, Ctlog);
        check("n = 1", None, Acts);
    }

    #[test]
    fn an_auxiliary_section_means_ctlog() {
        check("p = \"a\"\n[Auxiliar]", None, Ctlog);
    }

    #[test]
    fn a_comment_beats_the_setting_which_beats_the_guess() {
        check("p = a", Some(Acts), Acts);
        check("-- Dialect: CTLog\np = \"a\"", Some(Acts), Ctlog);
    }
}
