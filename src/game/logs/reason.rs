//! Why a database refused something, read from SQLite's and the game's words.

use super::line::between;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reason {
    Duplicate {
        table: String,
        columns: Vec<String>,
    },
    NoTable(String),
    NoColumn {
        table: Option<String>,
        column: String,
    },
    Missing {
        table: String,
        column: String,
    },
    Dangling {
        table: String,
        column: String,
        value: String,
        parent: String,
    },
    /// Validation failed, or SQLite met a foreign key, and no row is named.
    SomeDangling,
    Syntax,
    /// The file is neither `<Database>` nor `<GameEffects>`.
    WrongRoot,
    /// The words fit none of the above, or there are none.
    #[default]
    Other,
}

impl Reason {
    pub(super) fn parse(text: &str) -> Self {
        let after = |words: &str| text.split_once(words).map(|(_, rest)| rest.trim_end_matches('.'));
        let unqualified = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
        let dangling = || {
            let (place, rest) = text.strip_prefix("Invalid Reference on ")?.split_once(" - \"")?;
            let ((table, column), (value, parent)) =
                (place.split_once('.')?, rest.rsplit_once("\" does not exist in ")?);
            let [table, column, value, parent] =
                [table, column, value, parent.trim_end_matches('.')].map(str::to_owned);
            Some(Self::Dangling { table, column, value, parent })
        };
        let duplicate = || {
            let key = after("UNIQUE constraint failed: ")?;
            let columns = key.split(", ").map(unqualified).collect();
            Some(Self::Duplicate { table: key.split_once('.')?.0.to_owned(), columns })
        };
        let missing = || {
            let (table, column) = after("NOT NULL constraint failed: ")?.split_once('.')?;
            Some(Self::Missing { table: table.to_owned(), column: column.to_owned() })
        };
        let no_column = || {
            let column = unqualified(after(" has no column named ").or_else(|| after("no such column: "))?);
            Some(Self::NoColumn { table: between(text, "table ", " has no column named ").map(unqualified), column })
        };
        let fixed = [
            ("FOREIGN KEY constraint failed", Self::SomeDangling),
            ("Failed Validation", Self::SomeDangling),
            ("syntax error", Self::Syntax),
            ("unrecognized token", Self::Syntax),
            ("incomplete input", Self::Syntax),
            ("root elements must start with", Self::WrongRoot),
        ];
        dangling()
            .or_else(duplicate)
            .or_else(missing)
            .or_else(no_column)
            .or_else(|| Some(Self::NoTable(unqualified(after("no such table: ")?))))
            .or_else(|| fixed.into_iter().find(|(words, _)| text.contains(words)).map(|(_, reason)| reason))
            .unwrap_or_default()
    }

    /// Whether it comes from the validation that follows all loading, and so from no one file.
    pub fn is_validation(&self) -> bool {
        matches!(self, Self::Dangling { .. } | Self::SomeDangling)
    }
}
