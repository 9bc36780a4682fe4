//! What may be written in table, GameEffects and modinfo files, from which completion and the XSDs both come.

pub mod xsd;

use std::sync::LazyLock;

use itertools::Itertools;

use crate::db::{self, Table};
use crate::syntax::modinfo::{ActionKind, Condition, Scope};

/// The elements of a table that hold one row's columns. `Update` holds them in `UPDATE_PARTS`.
pub const ROW_OPERATIONS: [&str; 5] = ["Row", "Replace", "InsertOrIgnore", "InsertOrAbort", "Delete"];
pub const UPDATE_PARTS: [&str; 2] = ["Where", "Set"];

/// What an element may hold.
#[derive(Clone, Default)]
pub struct Shape {
    pub name: &'static str,
    pub attributes: Vec<(&'static str, Content)>,
    pub children: Vec<Shape>,
    pub text: Option<Content>,
    /// It may have children of any name.
    pub open: bool,
    /// Children that mean nothing here, but that the game's own files have.
    pub strays: &'static [&'static str],
}

/// What an attribute or an element's text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Text,
    Integer,
    Boolean,
    OneOf(&'static [&'static str]),
    /// It becomes a value in this table and column.
    Column(&'static str, &'static str),
    /// A path inside the mod.
    File,
    Criteria,
    Module,
}

impl Shape {
    fn new(name: &'static str, attributes: &[(&'static str, Content)]) -> Self {
        Self { name, attributes: attributes.to_vec(), ..Self::default() }
    }

    fn holding(self, children: impl IntoIterator<Item = Self>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    fn text(self, content: Content) -> Self {
        Self { text: Some(content), ..self }
    }

    fn open(self) -> Self {
        Self { open: true, ..self }
    }

    fn strays(self, strays: &'static [&'static str]) -> Self {
        Self { strays, ..self }
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name.eq_ignore_ascii_case(name))
    }

    pub fn attribute(&self, name: &str) -> Option<Content> {
        self.attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, content)| content)
    }
}

/// `TEXT, required, refers to Types`.
pub fn column_facts(table: &Table, column: &db::Column) -> String {
    let facts = [
        Some(if column.declared_type.is_empty() { "any type".to_owned() } else { column.declared_type.clone() }),
        table.primary_key.contains(&column.name).then(|| "key".to_owned()),
        table.requires(column).then(|| "required".to_owned()),
        column.default.as_ref().map(|default| format!("default {default}")),
        table.foreign_key_on(&column.name).map(|key| format!("refers to {}", key.parent)),
    ];
    facts.into_iter().flatten().join(", ")
}

pub static GAME_EFFECTS: LazyLock<Shape> = LazyLock::new(|| {
    use Content::{Boolean, Column, Integer};
    let argument = |table| {
        let attributes =
            [("name", Column(table, "Name")), ("type", Column(table, "Type")), ("extra", Column(table, "Extra"))];
        Shape::new("Argument", &attributes).text(Column(table, "Value"))
    };
    let requirement_attributes = [
        ("id", Column("Requirements", "RequirementId")),
        ("type", Column("Requirements", "RequirementType")),
        ("inverse", Boolean),
    ];
    let requirement = Shape::new("Requirement", &requirement_attributes).holding([argument("RequirementArguments")]);
    let mut member = requirement.clone();
    member.attributes.push(("xref", Column("RequirementSetRequirements", "RequirementId")));
    let set_type = ("type", Column("RequirementSets", "RequirementSetType"));
    let side = |name| Shape::new(name, &[set_type]).holding([member.clone()]);
    let string = Shape::new("String", &[("context", Column("ModifierStrings", "Context"))]);
    let modifier_attributes = [
        ("id", Column("Modifiers", "ModifierId")),
        ("collection", Column("DynamicModifiers", "CollectionType")),
        ("effect", Column("DynamicModifiers", "EffectType")),
        ("type", Column("Modifiers", "ModifierType")),
        ("permanent", Boolean),
        ("run-once", Boolean),
        ("new-only", Boolean),
        ("owner-stack-limit", Integer),
        ("subject-stack-limit", Integer),
    ];
    let modifier = Shape::new("Modifier", &modifier_attributes).holding([
        argument("ModifierArguments"),
        side("SubjectRequirements"),
        side("OwnerRequirements"),
        string.text(Column("ModifierStrings", "Text")),
    ]);
    let set = Shape::new("RequirementSet", &[("id", Column("RequirementSets", "RequirementSetId")), set_type]);
    Shape::new("GameEffects", &[]).holding([modifier, set.holding([member]), requirement])
});

pub static MODINFO: LazyLock<Shape> = LazyLock::new(|| {
    use Content::{Boolean, Integer, Text};
    let plain = |name| Shape::new(name, &[]);
    let described = ["Name", "Description", "Authors", "SpecialThanks", "Version", "URL", "Package"];
    let switches = ["AffectsSavedGames", "EnabledByDefault", "ShowInBrowser"];
    let properties = described.map(|name| plain(name).text(Text)).into_iter();
    let properties = properties.chain(switches.map(|name| plain(name).text(Boolean)));
    let other_mods = |name| plain(name).holding([Shape::new("Mod", &[("id", Content::Module), ("title", Text)])]);
    let criteria = Shape::new("Criteria", &[("id", Content::Criteria), ("any", Boolean)]);
    let group_attributes =
        [("id", Text), ("scope", Content::OneOf(&["game", "shell"])), ("criteria", Content::Criteria)];
    let group = Shape::new("ActionGroup", &group_attributes).holding([
        plain("Actions").holding(ActionKind::all(Scope::Game).map(action)),
        plain("Properties").holding([plain("LoadOrder").text(Integer)]).open(),
        Shape::new("Exclude", &[("mod_id", Content::Module), ("action_group_id", Text)]),
    ]);
    let root = Shape::new("Mod", &[("id", Text), ("version", Text)]).strays(&["ActionGroup"]);
    root.holding([
        plain("Properties").holding(properties).open(),
        other_mods("Dependencies"),
        other_mods("References"),
        other_mods("ReverseReferences"),
        plain("ActionCriteria").holding([criteria.holding(Condition::ALL.map(criterion))]),
        plain("ActionGroups").holding([group.strays(&["UpdateText"])]),
        plain("LocalizedText").holding([Shape::new("File", &WHEN).text(Content::File)]),
    ])
});

/// The attributes that limit an action or one item of it.
const WHEN: [(&str, Content); 3] = [
    ("locale", Content::Column("LocalizedText", "Language")),
    ("platform", Content::Text),
    ("ecosystem", Content::Text),
];

fn action((name, kind): (&'static str, ActionKind)) -> Shape {
    let mut item = Shape::new("Item", &WHEN);
    item.attributes.push(("module", Content::Text));
    let content = if kind == ActionKind::Packages { Content::Text } else { Content::File };
    Shape::new(name, &WHEN).holding([item.text(content)]).strays(if name == "UpdateText" { &["File"] } else { &[] })
}

fn criterion((name, condition): (&'static str, Condition)) -> Shape {
    let shape = Shape::new(name, &[("inverse", Content::Boolean)]);
    let part = |name, content| Shape::new(name, &[]).text(content);
    match condition {
        Condition::Always | Condition::Never => shape,
        Condition::Mod => {
            shape.text(Content::Module).holding([part("Value", Content::Module), part("Version", Content::Text)])
        }
        Condition::OptionMatches | Condition::OptionContains => shape.holding([
            part("Group", Content::Text),
            part("ConfigurationId", Content::Column("Parameters", "ConfigurationKey")),
            part("Value", Content::Text),
        ]),
        _ if condition.is_about_age() => shape.text(Content::Column("Ages", "AgeType")),
        _ if name == "LeaderPlayable" => shape.text(Content::Column("Leaders", "LeaderType")),
        Condition::Playable => shape.text(Content::Column("Civilizations", "CivilizationType")),
        _ => shape.text(Content::Text),
    }
}
