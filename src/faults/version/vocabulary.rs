use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::faults::{FaultId, is_identifier_part};

/// Tells a version's fault ids from the thousands of ordinary macros around them.
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    listed: FxHashSet<FaultId>,
    first_words: FxHashSet<SmolStr>,
}

impl Vocabulary {
    pub fn new(listed: impl Iterator<Item = FaultId>) -> Self {
        let listed: FxHashSet<_> = listed.collect();
        let usual = ["F_", "FAULT_", "FAULTY_"].into_iter();
        let first_words = listed.iter().map(|id| first_word(id)).chain(usual).map(SmolStr::new);
        Self { first_words: first_words.collect(), listed }
    }

    pub fn is_listed(&self, name: &str) -> bool {
        self.listed.contains(name)
    }

    /// Errs towards yes, and is much quicker than parsing: it looks at each line from a `#` on.
    pub fn may_be_tested_in(&self, c_source: &str) -> bool {
        let mut rest = c_source;
        while let Some(hash) = memchr::memchr(b'#', rest.as_bytes()) {
            let after = &rest[hash + 1..];
            let (line, below) =
                after.split_at(memchr::memchr(b'\n', after.as_bytes()).unwrap_or(after.len()));
            let is_conditional = line.contains('#')
                || ["if", "elif", "/", "\\"]
                    .iter()
                    .any(|start| line.trim_start().starts_with(start));
            let goes_on = || line.trim_end().ends_with('\\') || line.rfind("/*") > line.rfind("*/");
            let names_a_fault = || {
                line.split(|c| !is_identifier_part(c))
                    .skip(1)
                    .any(|word| self.is_fault(word, false))
            };
            if is_conditional && (names_a_fault() || goes_on()) || line.trim_end().contains('\r') {
                return true;
            }
            rest = below;
        }
        false
    }

    pub fn is_fault(&self, name: &str, in_java: bool) -> bool {
        self.is_listed(name)
            || name.ends_with(|last: char| last.is_ascii_digit())
                && (in_java || self.first_words.contains(first_word(name)))
    }
}

/// `F_` of `F_HD_1`, and `BUG` of `BUG12`.
fn first_word(name: &str) -> &str {
    match name.find('_') {
        Some(underscore) => &name[..=underscore],
        None => name.trim_end_matches(|c: char| c.is_ascii_digit()),
    }
}

#[cfg(test)]
mod tests {
    use super::Vocabulary;

    #[test]
    fn ids_stand_out_from_ordinary_macros() {
        let vocabulary = Vocabulary::new(["CE_HD_1".into(), "ODD".into()].into_iter());
        for name in ["ODD", "CE_AK_2", "F_JR_10", "FAULT_V3", "FAULTY_F_KP_3"] {
            assert!(vocabulary.is_fault(name, false), "{name}");
        }
        for name in ["F_OK", "HAVE_X11", "DEFAULT_1", "WIN32", "CELL_1"] {
            assert!(!vocabulary.is_fault(name, false), "{name}");
        }
        assert!(vocabulary.is_fault("XU_HD_1", true) && !vocabulary.is_fault("LOGGING", true));
    }

    #[test]
    fn screening_lets_every_test_of_a_fault_through() {
        let vocabulary = Vocabulary::new(["ODD".into()].into_iter());
        for source in [
            " # ifdef ODD",
            "#elif X && !defined(F_1)",
            "#if X \\\r\n || ODD",
            "#if /*\n*/ ODD",
            "#/**/if ODD",
            "#else\r#if ODD",
        ] {
            assert!(vocabulary.may_be_tested_in(source), "{source}");
        }
        assert!(
            !vocabulary
                .may_be_tested_in("#include <a.h>\r\n#ifdef HAVE_X /* x */\r\nint ODD;\r\n#endif")
        );
    }
}
