//! What the game's data and text leave open. An answer that rests on one of these carries it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Guess {
    UnusedColumn,
    SeveralPredicates,
    TilesRequired,
    Lakes,
    Rivers,
    WarehouseTiles,
    GrantedYields,
    Specialists,
    ObsoleteFigures,
    OwnAgeOnly,
    Buildable,
    FeatureClasses,
    PlayerState,
    Appeal,
    NaturalYields,
    Centers,
    Resources,
    SettlementLimit,
    Units,
}

impl Guess {
    pub const ALL: [Self; 19] = [
        Self::UnusedColumn,
        Self::SeveralPredicates,
        Self::TilesRequired,
        Self::Lakes,
        Self::Rivers,
        Self::WarehouseTiles,
        Self::GrantedYields,
        Self::Specialists,
        Self::ObsoleteFigures,
        Self::OwnAgeOnly,
        Self::Buildable,
        Self::FeatureClasses,
        Self::PlayerState,
        Self::Appeal,
        Self::NaturalYields,
        Self::Centers,
        Self::Resources,
        Self::SettlementLimit,
        Self::Units,
    ];

    pub fn name(self) -> &'static str {
        self.text().0
    }

    /// What is assumed.
    pub fn assumption(self) -> &'static str {
        self.text().1
    }

    fn text(self) -> (&'static str, &'static str) {
        match self {
            Self::UnusedColumn => ("unused-column", "A column that no shipped row uses means what its name says."),
            Self::SeveralPredicates => ("several-predicates", "A tile must meet every predicate of a rule."),
            Self::TilesRequired => ("tiles-required", "A rule pays once for each full set of `TilesRequired` matches."),
            Self::Lakes => ("lakes", "A lake is coast terrain, but does not do for `OFF_COAST`."),
            Self::Rivers => ("rivers", "`AdjacentRiver` counts minor and navigable rivers."),
            Self::WarehouseTiles => (
                "warehouse-tiles",
                "Warehouse rules for terrain skip features and resources, and those for features skip resources.",
            ),
            Self::GrantedYields => ("granted-yields", "A granted warehouse yield needs no building."),
            Self::Specialists => ("specialists", "A specialist's share of adjacency is not rounded."),
            Self::ObsoleteFigures => (
                "obsolete-figures",
                "An obsolete building's upkeep falls as its yields do, and both keep the figure of the age after its own.",
            ),
            Self::OwnAgeOnly => ("own-age-only", "Except for warehouses, what has an `Age` is built only in that age."),
            Self::Buildable => (
                "buildable",
                "Nothing is built without a valid district, and no unique improvement on a resource that it does not list.",
            ),
            Self::FeatureClasses => ("feature-classes", "A required feature class must be on the tile itself."),
            Self::PlayerState => {
                ("player-state", "Distant lands, the rail network and unlocks are judged from what the scenario says.")
            }
            Self::Appeal => ("appeal", "A tile's appeal is the sum of its neighbours' terrain and feature `Appeal`."),
            Self::NaturalYields => ("natural-yields", "`ScaleByGameAge` is a percentage added in each later age."),
            Self::Centers => ("centers", "A Palace or City Hall that a transition removes is built again at once."),
            Self::Resources => {
                ("resources", "A resource survives a transition if it is valid in the new age, and none is added.")
            }
            Self::SettlementLimit => (
                "settlement-limit",
                "Each settlement over the limit costs every settlement 5 Happiness, up to 35, as players report.",
            ),
            Self::Units => ("units", "Units are kept as players report for the Regroup setting."),
        }
    }
}
