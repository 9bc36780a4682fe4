//! The kinds of game object that own modifiers and that modifiers act on, and what the engine's names say of them.

use serde::{Deserialize, Serialize};

/// The effect that gives each subject further modifiers, of which the subject is then the owner.
pub const ATTACH: &str = "EFFECT_ATTACH_MODIFIERS";

/// A kind of object in a running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ObjectKind {
    Game,
    Team,
    Player,
    /// A city or a town.
    City,
    District,
    Constructible,
    Plot,
    Unit,
    /// One unit's side of a fight.
    Combat,
}

impl ObjectKind {
    /// The kind that one word of an engine name stands for.
    pub fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "TEAM" | "TEAMS" => Self::Team,
            "PLAYER" | "PLAYERS" | "INDEPENDENT" | "OPPONENT" => Self::Player,
            "CITY" | "CITIES" => Self::City,
            "DISTRICT" | "DISTRICTS" => Self::District,
            "CONSTRUCTIBLE" | "CONSTRUCTIBLES" => Self::Constructible,
            "PLOT" | "PLOTS" => Self::Plot,
            "UNIT" | "UNITS" | "COMMANDER" => Self::Unit,
            "COMBAT" => Self::Combat,
            _ => return None,
        })
    }

    /// Whether an object of this kind is an `other` or lies within one, as a city belongs to a player.
    pub fn is_within(self, other: Self) -> bool {
        let parent = match self {
            Self::Game => None,
            Self::Team => Some(Self::Game),
            Self::Player => Some(Self::Team),
            Self::City | Self::Unit => Some(Self::Player),
            Self::Plot => Some(Self::City),
            Self::District => Some(Self::Plot),
            Self::Constructible => Some(Self::District),
            Self::Combat => Some(Self::Unit),
        };
        self == other || parent.is_some_and(|parent| parent.is_within(other))
    }

    /// `a player`, and `players`.
    pub fn nouns(self) -> (&'static str, &'static str) {
        match self {
            Self::Game => ("the game", "the game"),
            Self::Team => ("a team", "teams"),
            Self::Player => ("a player", "players"),
            Self::City => ("a settlement", "settlements"),
            Self::District => ("a district", "districts"),
            Self::Constructible => ("a constructible", "constructibles"),
            Self::Plot => ("a plot", "plots"),
            Self::Unit => ("a unit", "units"),
            Self::Combat => ("a combat", "combats"),
        }
    }
}

/// A `COLLECTION_*` name, which leads from a modifier's owner to its subjects.
/// The engine names them by a pattern, so one that a patch adds is understood too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collection<'a>(pub &'a str);

impl<'a> Collection<'a> {
    /// The collection whose only subject is the owner.
    pub const OWNER: Self = Self("COLLECTION_OWNER");

    /// The kind of its subjects, given the owner's where that is known.
    pub fn subjects(self, owner: Option<ObjectKind>) -> Option<ObjectKind> {
        if self == Self::OWNER {
            return owner;
        }
        let before_clause = self.words().take_while(|word| !["FOLLOWING", "AT", "FROM"].contains(word));
        let last = before_clause.filter(|word| ObjectKind::of_word(word).is_some() || word.starts_with("ARM")).last();
        ObjectKind::of_word(last?)
    }

    /// The kind that the owner must be or lie within, as `COLLECTION_CITY_DISTRICTS` needs a city.
    pub fn starts_from(self) -> Option<ObjectKind> {
        match self.words().next()? {
            "SINGLE" => self.subjects(None),
            "OWNER" if self.words().count() == 2 => self.subjects(None),
            word @ ("TEAM" | "PLAYER" | "CITY" | "UNIT" | "COMMANDER") => ObjectKind::of_word(word),
            _ => None,
        }
    }

    fn words(self) -> impl Iterator<Item = &'a str> {
        self.0.split('_').skip(1)
    }
}

/// A table whose rows attach modifiers.
#[derive(Debug)]
pub struct AttachmentTable {
    pub name: &'static str,
    pub modifier_column: &'static str,
    /// The column that names what holds the modifier. `None` where it is always on.
    pub holder_column: Option<&'static str>,
    owner: Option<ObjectKind>,
}

const fn table(name: &'static str, holder: &'static str, owner: Option<ObjectKind>) -> AttachmentTable {
    let holder_column = if holder.is_empty() { None } else { Some(holder) };
    AttachmentTable { name, modifier_column: "ModifierId", holder_column, owner }
}

impl AttachmentTable {
    /// Where a great person's action says what it attaches to.
    pub const TARGET_COLUMN: &'static str = "AttachmentTargetType";

    /// The engine reads these tables itself, and no data says what it makes the owner.
    pub const ALL: &'static [Self] = {
        use ObjectKind::{City, Constructible, Game, Player, Unit};
        &[
            table("GameModifiers", "", Some(Game)),
            table("PlayerModifiers", "", Some(Player)),
            table("MetaprogressionModifiers", "", Some(Player)),
            table("TraitModifiers", "TraitType", Some(Player)),
            table("TraditionModifiers", "TraditionType", Some(Player)),
            table("GovernmentModifiers", "GovernmentType", Some(Player)),
            table("GoldenAgeModifiers", "GoldenAgeType", Some(Player)),
            table("MementoModifiers", "MementoType", Some(Player)),
            table("LegacyModifiers", "LegacyType", Some(Player)),
            table("IdeologyAdoptionModifiers", "IdeologyType", Some(Player)),
            table("NarrativeRewards", "NarrativeRewardType", Some(Player)),
            table("AgeProgressionRewards", "AgeProgressionRewardType", Some(Player)),
            Self {
                modifier_column: "TargetType",
                ..table("ProgressionTreeNodeUnlocks", "ProgressionTreeNodeType", Some(Player))
            },
            Self { modifier_column: "EffectType", ..table("AdvancedStartCardEffects", "EffectID", Some(Player)) },
            Self { modifier_column: "Modifier", ..table("AgeTransitionBoostableNodes", "", Some(Player)) },
            table("ProjectModifiers", "ProjectType", Some(City)),
            table("ProjectCompletionModifiers", "ProjectType", Some(City)),
            table("ConstructibleModifiers", "ConstructibleType", Some(Constructible)),
            table("UnitAbilityModifiers", "UnitAbilityType", Some(Unit)),
            table("UnitPromotionModifiers", "UnitPromotionType", Some(Unit)),
            table("GreatPersonIndividualBirthModifiers", "GreatPersonIndividualType", Some(Unit)),
            table("GreatPersonIndividualActionModifiers", "GreatPersonIndividualType", None),
            table("UniqueQuarterModifiers", "UniqueQuarterType", None),
            table("BeliefModifiers", "BeliefType", None),
            table("CityStateBonusModifiers", "CityStateBonusType", None),
            table("GreatWorkModifiers", "GreatWorkType", None),
            table("GoodyHutSubTypes", "SubTypeGoodyHut", None),
            table("AgeTransitionRespawnModifiers", "RespawnType", None),
            table("DiplomaticActionResponseModifiers", "DiplomacyActionType", None),
            table("EnvoysInActionModifiers", "DiplomacyActionType", None),
            table("EnvoysInStageModifiers", "StageType", None),
            table("EnterStageModifiers", "StageType", None),
        ]
    };

    /// The kind of owner that a row gives its modifier. `target` is its value in `TARGET_COLUMN`, if it has one.
    pub fn owner(&self, target: Option<&str>) -> Option<ObjectKind> {
        self.owner.or_else(|| target?.split('_').find_map(ObjectKind::of_word))
    }
}
