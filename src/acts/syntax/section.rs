use crate::text::{is_whitespace, message_format};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    /// Also what stands above the first header.
    #[default]
    System,
    Parameter,
    Auxiliary,
    Relation,
    Constraint,
    TestSet,
    Unknown,
}

impl Section {
    pub const KNOWN: [Self; 6] = [
        Self::System,
        Self::Parameter,
        Self::Auxiliary,
        Self::Relation,
        Self::Constraint,
        Self::TestSet,
    ];

    /// The header, followed by a newline.
    pub(super) fn header_line(self) -> &'static str {
        match self {
            Self::System | Self::Unknown => "[System]\n",
            Self::Parameter => "[Parameter]\n",
            Self::Auxiliary => "[Auxiliar]\n",
            Self::Relation => "[Relation]\n",
            Self::Constraint => "[Constraint]\n",
            Self::TestSet => "[Test Set]\n",
        }
    }

    pub fn header(self) -> &'static str {
        self.header_line().trim_end()
    }

    /// The section that a line opens. A misspelt header opens the section that it resembles, so
    /// that one slip gives one error.
    pub fn opened_by(line: &str) -> Option<Self> {
        let name = line.trim_start_matches(is_whitespace).strip_prefix('[')?;
        let name = name.split(']').next().unwrap_or(name).trim();
        let nearest =
            message_format::find_similar_names(name, Self::KNOWN.map(Self::name)).first().copied();
        let section = Self::KNOWN.into_iter().find(|section| Some(section.name()) == nearest);
        Some(section.unwrap_or(Self::Unknown))
    }

    /// Whether `line` is this section's header, letter case and blanks aside.
    pub fn is_spelt_by(self, line: &str) -> bool {
        let letters = |text: &str| text.replace(is_whitespace, "").to_ascii_lowercase();
        letters(line) == letters(self.header())
    }

    fn name(self) -> &'static str {
        self.header().trim_matches(['[', ']'])
    }
}
