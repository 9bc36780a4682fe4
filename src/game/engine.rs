//! The rows that the engine writes before any file loads.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::db::{Builder, OriginFile};
use crate::syntax::Source;
use crate::syntax::ops::{DataFile, Value};

pub const MODULE: &str = "engine";
const FACTS: &str = include_str!("../../schemas/engine.json");

#[derive(Deserialize)]
struct Facts<'a> {
    /// Names by kind.
    #[serde(borrow)]
    types: BTreeMap<&'a str, Vec<&'a str>>,
    /// Names seen outside a dump of the game, which therefore are not in its `GameEffects` table.
    unconfirmed: Vec<&'a str>,
    arguments: BTreeMap<&'a str, BTreeMap<&'a str, Argument>>,
    parameters: BTreeMap<&'a str, String>,
}

#[derive(Deserialize)]
struct Argument {
    r#type: Option<String>,
    kind: Option<String>,
    default: Option<String>,
    min: Option<String>,
    max: Option<String>,
    #[serde(default)]
    required: bool,
}

pub fn seed(builder: &mut Builder) -> Result<()> {
    let facts: Facts<'_> = serde_json::from_str(FACTS)?;
    let types = || facts.types.iter().flat_map(|(kind, names)| names.iter().map(move |name| [*name, *kind]));
    let arguments = facts.arguments.iter().flat_map(|(owner, arguments)| {
        arguments.iter().flat_map(move |(name, argument)| {
            let optional = [&argument.r#type, &argument.kind, &argument.default, &argument.min, &argument.max]
                .map(|text| text.as_deref().map_or(Value::Null, Value::from));
            [(*owner).into(), (*name).into(), i64::from(argument.required).into()].into_iter().chain(optional)
        })
    });
    let tables: [(&str, &[&str], Vec<Value>); 5] = [
        ("Kinds", &["Kind"], facts.types.keys().map(|&kind| kind.into()).collect()),
        ("Types", &["Type", "Kind"], types().flatten().map(Value::from).collect()),
        (
            "GameEffects",
            &["Type"],
            types().filter(|[name, _]| !facts.unconfirmed.contains(name)).map(|[name, _]| name.into()).collect(),
        ),
        (
            "GameEffectArguments",
            &["Type", "Name", "Required", "ArgumentType", "DatabaseKind", "DefaultValue", "MinValue", "MaxValue"],
            arguments.collect(),
        ),
        (
            "GlobalParameters",
            &["Name", "Value"],
            facts.parameters.iter().flat_map(|(name, value)| [*name, value]).map(Value::from).collect(),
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

/// Whether the facts lack any of these names.
pub fn lacks_any<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<bool> {
    let facts: Facts<'_> = serde_json::from_str(FACTS)?;
    let listed: rustc_hash::FxHashSet<&str> = facts.types.into_values().flatten().collect();
    Ok(names.any(|name| !listed.contains(name)))
}
