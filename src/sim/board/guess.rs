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
    Buildable,
    FeatureClasses,
    PlayerState,
    NaturalYields,
    Centers,
    Resources,
    Units,
    ModifierOrder,
    UpkeepEfficiency,
}

impl Guess {
    pub const ALL: [Self; 18] = [
        Self::UnusedColumn,
        Self::SeveralPredicates,
        Self::TilesRequired,
        Self::Lakes,
        Self::Rivers,
        Self::WarehouseTiles,
        Self::GrantedYields,
        Self::Specialists,
        Self::ObsoleteFigures,
        Self::Buildable,
        Self::FeatureClasses,
        Self::PlayerState,
        Self::NaturalYields,
        Self::Centers,
        Self::Resources,
        Self::Units,
        Self::ModifierOrder,
        Self::UpkeepEfficiency,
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
            Self::Buildable => ("buildable", "No unique improvement is built on a resource that it does not list."),
            Self::FeatureClasses => ("feature-classes", "A required feature class must be on the tile itself."),
            Self::PlayerState => {
                ("player-state", "Distant lands, the rail network and unlocks are judged from what the scenario says.")
            }
            Self::NaturalYields => ("natural-yields", "`ScaleByGameAge` is a percentage added in each later age."),
            Self::Centers => ("centers", "A Palace or City Hall that a transition removes is built again at once."),
            Self::Resources => {
                ("resources", "A resource survives a transition if it is valid in the new age, and none is added.")
            }
            Self::Units => ("units", "Units are kept as players report for the Regroup setting."),
            Self::ModifierOrder => (
                "modifier-order",
                "Percentages follow flat amounts and add up, first on a tile, then in a settlement, then for the player.",
            ),
            Self::UpkeepEfficiency => {
                ("upkeep-efficiency", "+25% towards maintaining something divides its upkeep by 1.25.")
            }
        }
    }
}
