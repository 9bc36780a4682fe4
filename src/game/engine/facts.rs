//! The engine's effects, requirements, collections, arguments and default parameters, and the rows that they become.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::db::{Builder, OriginFile};
use crate::syntax::Source;
use crate::syntax::ops::{DataFile, Value};

/// The module that the engine's rows are said to come from.
pub const MODULE: &str = "engine";

/// The content of `schemas/engine.json`, or of a dump.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Facts {
    /// Names by kind.
    pub types: BTreeMap<String, BTreeSet<String>>,
    /// Names seen outside a dump of the game, which therefore are not in its `GameEffects` table.
    pub unconfirmed: BTreeSet<String>,
    /// By effect or requirement, then by name.
    pub arguments: BTreeMap<String, BTreeMap<String, Argument>>,
    pub parameters: BTreeMap<String, String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Argument {
    pub r#type: Option<String>,
    pub kind: Option<String>,
    pub default: Option<String>,
    pub min: Option<String>,
    pub max: Option<String>,
    #[serde(default)]
    pub required: bool,
}

impl Facts {
    pub fn has_type(&self, name: &str) -> bool {
        self.types.values().any(|names| names.contains(name))
    }

    pub fn seed(&self, builder: &mut Builder) -> Result<()> {
        let text = |text: &String| Value::from(text.as_str());
        let types = || self.types.iter().flat_map(|(kind, names)| names.iter().map(move |name| [name, kind]));
        let arguments = self.arguments.iter().flat_map(|(owner, arguments)| {
            arguments.iter().flat_map(move |(name, argument)| {
                let optional = [&argument.r#type, &argument.kind, &argument.default, &argument.min, &argument.max]
                    .map(|value| value.as_ref().map_or(Value::Null, text));
                [text(owner), text(name), i64::from(argument.required).into()].into_iter().chain(optional)
            })
        });
        let confirmed = types().map(|[name, _]| name).filter(|name| !self.unconfirmed.contains(*name));
        let tables: [(&str, &[&str], Vec<Value>); 5] = [
            ("Kinds", &["Kind"], self.types.keys().map(text).collect()),
            ("Types", &["Type", "Kind"], types().flatten().map(text).collect()),
            ("GameEffects", &["Type"], confirmed.map(text).collect()),
            (
                "GameEffectArguments",
                &["Type", "Name", "Required", "ArgumentType", "DatabaseKind", "DefaultValue", "MinValue", "MaxValue"],
                arguments.collect(),
            ),
            (
                "GlobalParameters",
                &["Name", "Value"],
                self.parameters.iter().flat_map(|(name, value)| [name, value]).map(text).collect(),
            ),
        ];
        let (schema, file) = (builder.schema()?, OriginFile::new(MODULE, "", None));
        for (table, columns, values) in tables {
            if columns.iter().all(|column| schema.column(table, column).is_some()) {
                builder.insert(&file, table, columns, &values)?;
            }
        }
        Ok(())
    }
}

/// A patch adds names that the facts lack. Whatever the game's own modifiers use, the engine must have.
pub fn seed_names_in_use(builder: &mut Builder) -> Result<()> {
    const SQL: &str = "INSERT INTO Types (Type, Kind)
        SELECT EffectType, 'KIND_EFFECT' FROM DynamicModifiers WHERE EffectType NOT IN (SELECT Type FROM Types) UNION
        SELECT CollectionType, 'KIND_COLLECTION' FROM DynamicModifiers WHERE CollectionType NOT IN (SELECT Type FROM Types)";
    if builder.schema()?.table("DynamicModifiers").is_some() {
        builder.apply(OriginFile::new(MODULE, "", None), &DataFile::parse(Source::new("engine.sql", SQL)));
    }
    Ok(())
}
