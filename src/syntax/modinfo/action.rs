//! What an action group can do, and where.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Game,
    /// The menus and the age transition.
    Shell,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Shell => "shell",
        }
    }

    /// The database that `UpdateDatabase` writes in this scope.
    pub fn main_database(self) -> Database {
        match self {
            Self::Game => Database::Gameplay,
            Self::Shell => Database::Frontend,
        }
    }

    pub fn databases(self) -> [Database; 5] {
        [self.main_database(), Database::Text, Database::Icons, Database::Colors, Database::VisualRemaps]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Database {
    Gameplay,
    #[value(alias = "shell")]
    Frontend,
    #[value(alias = "localization")]
    Text,
    Icons,
    #[value(alias = "colours")]
    Colors,
    #[value(alias = "remaps")]
    VisualRemaps,
}

impl Database {
    pub const ALL: [Self; 6] =
        [Self::Gameplay, Self::Frontend, Self::Text, Self::Icons, Self::Colors, Self::VisualRemaps];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gameplay => "gameplay",
            Self::Frontend => "frontend",
            Self::Text => "text",
            Self::Icons => "icons",
            Self::Colors => "colors",
            Self::VisualRemaps => "visual-remaps",
        }
    }

    /// The modinfo element that loads files into it.
    pub fn action(self) -> &'static str {
        match self {
            Self::Gameplay | Self::Frontend => "UpdateDatabase",
            Self::Text => "UpdateText",
            Self::Icons => "UpdateIcons",
            Self::Colors => "UpdateColors",
            Self::VisualRemaps => "UpdateVisualRemaps",
        }
    }

    /// The one scope that has it, or `None` if each has its own.
    pub fn only_scope(self) -> Option<Scope> {
        match self {
            Self::Gameplay => Some(Scope::Game),
            Self::Frontend => Some(Scope::Shell),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionKind {
    Data(Database),
    Import,
    /// Scripts and other files that civmod does not read.
    Files,
    /// Items that are names, not paths.
    Packages,
    Unknown,
}

impl ActionKind {
    const OTHERS: [(&str, Self); 9] = [
        ("ImportFiles", Self::Import),
        ("UIScripts", Self::Files),
        ("UIShortcuts", Self::Files),
        ("MapGenScripts", Self::Files),
        ("ScenarioScripts", Self::Files),
        ("Scripts", Self::Files),
        ("UIAudioRules", Self::Files),
        ("UpdateArt", Self::Packages),
        ("UpdateAudio", Self::Packages),
    ];

    pub fn all(scope: Scope) -> impl Iterator<Item = (&'static str, Self)> {
        scope.databases().into_iter().map(|database| (database.action(), Self::Data(database))).chain(Self::OTHERS)
    }

    pub fn named(name: &str, scope: Scope) -> Self {
        Self::all(scope).find(|(known, _)| known.eq_ignore_ascii_case(name)).map_or(Self::Unknown, |(_, kind)| kind)
    }
}
