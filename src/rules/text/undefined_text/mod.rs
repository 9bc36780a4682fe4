mod browser;
mod joined;
mod shown;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_the_games;
use crate::game::{ENGLISH, english_row, has_english};
use crate::model::load::{Batch, LoadedDb, OwnRow, Snapshot};
use crate::rules::{Check, Context, Findings, Rule, Sighting};
use crate::syntax::modinfo::{Ages, Database, Item, Scope};
use crate::syntax::ops::Format;
use crate::syntax::{Diagnostic, Location, Severity};

pub static RULE: Rule = Rule {
    name: "undefined-text",
    severity: Severity::Warning,
    what: "A `LOC_` key that has no text in the scope and age where it is used.",
    why: "Players see the raw key. Text must be loaded in the game and in the shell separately, and the mod's own name and description come from `<LocalizedText>` in the modinfo.",
    bad: r#"--- data/example.xml
<Database>
  <Constructibles>
    <Update>
      <Where ConstructibleType="BUILDING_GRANARY"/>
      <Set Tooltip="LOC_SILO_TOOLTIP"/>
    </Update>
  </Constructibles>
</Database>
--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_SILO_TOOLTP" Text="Keeps grain dry."/>
  </EnglishText>
</Database>
"#,
    good: r#"--- data/example.xml
<Database>
  <Constructibles>
    <Update>
      <Where ConstructibleType="BUILDING_GRANARY"/>
      <Set Tooltip="LOC_SILO_TOOLTIP"/>
    </Update>
  </Constructibles>
</Database>
--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_SILO_TOOLTIP" Text="Keeps grain dry."/>
  </EnglishText>
</Database>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let (mut known, mut joins) = (Known::default(), joined::Joins::default());
    for (snapshot, text) in
        context.snapshots.iter().filter_map(|snapshot| Some((snapshot, &**snapshot.get(Database::Text)?)))
    {
        let main = snapshot.main();
        if text.is_incomplete("LocalizedText") || text.schema().table("LocalizedText").is_none() {
            continue;
        }
        let shipped = main.novel_batches().filter(|batch| main.overlay.base.schema().table(batch.table).is_some());
        for row in shipped.filter(|batch| batch.may_hold("LOC_")).flat_map(Batch::rows) {
            for (column, value) in row.row.columns() {
                let Some(key) = value.as_text().filter(|text| is_key(text)) else { continue };
                known.used.insert(key);
                if known.has(snapshot, text, key) {
                    continue;
                }
                let is_joined = !row.spells(&column.name);
                let location =
                    if is_joined { joins.start_of(main, &row, &column.name) } else { Some(row.at(&column.name)) };
                let Some(location) = location else { continue };
                let usage = Use { snapshot, row, column: &column.name, location, is_joined };
                known.missing.entry((key, snapshot.configuration.scope)).or_default().push(usage);
            }
        }
    }
    for ((key, scope), uses) in std::mem::take(&mut known.missing) {
        report(context, &mut known, key, scope, &uses, findings);
    }
    nested_keys(context, &mut known, findings);
    context.subjects.iter().for_each(|module| browser::check_properties(context, module, findings));
}

struct Use<'a> {
    snapshot: &'a Snapshot,
    row: OwnRow<'a>,
    column: &'a str,
    location: Location,
    /// A statement put the key together there, and perhaps many others.
    is_joined: bool,
}

#[derive(Default)]
struct Known<'a> {
    english: FxHashMap<(u64, &'a str), bool>,
    translated: FxHashMap<u64, FxHashSet<String>>,
    skipped: FxHashMap<u64, FxHashSet<&'a str>>,
    used: FxHashSet<&'a str>,
    missing: BTreeMap<(&'a str, Scope), Vec<Use<'a>>>,
}

impl<'a> Known<'a> {
    /// A file that the game skips is reported as that.
    fn is_in_skipped_file(&mut self, text: &'a LoadedDb, key: &str) -> bool {
        let words = || {
            let skipped = text.own_data_files().filter(|(_, data_file)| data_file.format == Format::Other);
            skipped.flat_map(|(_, data_file)| data_file.source.text.split(|letter| !is_key_letter(letter))).collect()
        };
        self.skipped.entry(text.id()).or_insert_with(words).contains(key)
    }

    /// Text in any language counts: a mod need not be in English.
    fn has(&mut self, snapshot: &Snapshot, text: &LoadedDb, key: &'a str) -> bool {
        let in_english = || has_english(text, key);
        let in_any = |loaded: &Arc<LoadedDb>| {
            let translated = self.translated.entry(loaded.id()).or_insert_with(|| {
                let rows = loaded.own_rows("LocalizedText").filter(|row| row.text("Language") != Some(ENGLISH));
                rows.filter_map(|row| row.text("Tag").map(str::to_owned)).collect()
            });
            translated.contains(key)
        };
        *self.english.entry((text.id(), key)).or_insert_with(|| {
            in_english() || snapshot.databases.iter().filter(|loaded| loaded.database == Database::Text).any(in_any)
        })
    }
}

/// Keys that differ only in a closing number or a gender, as city and citizen names do, are missing for one reason.
fn series(key: &str) -> String {
    key.trim_end_matches(|letter: char| letter.is_ascii_digit()).replace("FEMALE", "MALE")
}

fn is_key(text: &str) -> bool {
    text.starts_with("LOC_") && text.chars().all(is_key_letter)
}

fn is_key_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn report<'a>(
    context: &Context<'a>,
    known: &mut Known<'a>,
    key: &'a str,
    scope: Scope,
    uses: &[Use<'a>],
    findings: &mut Findings,
) {
    let Some(text) = uses[0].snapshot.get(Database::Text) else { return };
    if known.is_in_skipped_file(text, key) {
        return;
    }
    let holders = context
        .every(Database::Text)
        .filter(|(other, text)| known.has(other, text, key))
        .map(|(other, _)| &other.configuration)
        .collect_vec();
    let is_optional = !holders.is_empty() && holders.iter().all(|holder| holder.difference.is_some());
    let optional_definer = is_optional.then(|| other_definer(context, key)).flatten();
    let in_scope =
        holders.iter().filter(|other| other.scope == scope).filter_map(|other| other.age()).unique().collect_vec();
    let meant = holders.is_empty().then(|| context.nearest(text, "LocalizedText", "Tag", key)).flatten();
    // A near key that the mod defines and never uses is the one that was meant.
    let is_slip = meant.as_deref().is_some_and(|meant| {
        english_row(text, meant).is_some_and(|row| text.as_own(&row).is_some()) && !known.used.contains(meant)
    });
    for Use { snapshot, row, column, location, is_joined } in uses.iter().unique_by(|usage| usage.location.key()) {
        let is_shown = is_slip || shown::is_shown(context, snapshot, row, column);
        let cause = if *is_joined { format!("{location:?}") } else { series(key) };
        let finding = RULE.at(location.clone(), format!("the text `{key}` is not defined")).cause(cause);
        let finding = if is_shown { finding } else { finding.at_most(Severity::Note) };
        if let Some(other) = optional_definer {
            let help = format!("Mod `{other}` defines it. Load this file only under `<ModInUse>{other}</ModInUse>`.");
            findings.push(finding.help(help).cause(format!("{:?} {other}", location.source)));
        } else if holders.is_empty() {
            let in_browser = |item: &Item| {
                format!(
                    "`{}` has it, but only for the mod browser. List that file under `<UpdateText>` too.",
                    item.path()
                )
            };
            let finding = browser::file_with(context, key).map(in_browser).into_iter().fold(finding, Diagnostic::help);
            let sighting = Sighting { snapshot, loaded: snapshot.main(), row: *row, repaired: false };
            let is_loose = row.writer(column).is_some_and(|op| snapshot.main().step(op).module().loose);
            context.report_undefined(
                &sighting,
                key,
                meant.as_deref(),
                if is_loose && meant.is_none() { finding.at_most(Severity::Note) } else { finding },
                findings,
            );
        } else if holders.iter().any(|other| other.scope == scope) {
            // A row may outlast its age only to stay referenced, and is then no longer shown.
            let is_shown_somewhere = context.every(snapshot.main().database).any(|(other, main)| {
                holders.iter().any(|holder| std::ptr::eq(*holder, &other.configuration))
                    && main.has_own_file(finding.location.path())
            });
            let lasts = row.table.name == "Constructibles" && *column == "Name";
            let ages = if in_scope.is_empty() { "another setup".to_owned() } else { Ages::phrase(&in_scope) };
            let finding = Diagnostic { message: format!("the text `{key}` is defined only in {ages}"), ..finding }
                .cause(format!("{:?} ages", location.source));
            findings.push(
                if is_shown_somewhere && !lasts { finding.at_most(Severity::Note) } else { finding }
                    .help("Load its file under the same criteria as this one."),
            );
        } else if !context.is_in_doubt(key) {
            let finding = Diagnostic {
                message: format!("the text `{key}` is not defined in the {} scope", scope.name()),
                ..finding
            };
            findings.push(
                finding
                    .help(format!(
                        "It is defined in the other. List its file in a `scope=\"{}\"` group too.",
                        scope.name()
                    ))
                    .cause(format!("{:?} scope", location.source)),
            );
        }
    }
}

/// The other mod that defines a key, if nothing else does.
fn other_definer<'a>(context: &Context<'a>, key: &str) -> Option<&'a str> {
    let definer = |(_, text): (&Snapshot, &'a LoadedDb)| {
        let row = english_row(text, key)?;
        let op = text.overlay.origin("LocalizedText", row.rowid).and_then(|origin| origin.op);
        let module = op.filter(|&op| !text.is_own(op)).map(|op| text.step(op).module());
        Some(module.filter(|module| !module.shipped).map(|module| module.id.as_str()))
    };
    context.every(Database::Text).filter_map(definer).all_equal_value().ok()?
}

/// Keys inside text, as in `{LOC_X}` and `[TIP:LOC_X]`.
fn nested_keys<'a>(context: &Context<'a>, known: &mut Known<'a>, findings: &mut Findings) {
    for sighting in context.rows_in(Database::Text, "LocalizedText") {
        let Some(text) = sighting.own_text("Text").filter(|text| text.contains("LOC_")) else { continue };
        let keys =
            text.match_indices("LOC_").filter(|(at, _)| text[..*at].ends_with('{') || text[..*at].ends_with("[TIP:"));
        for key in keys.filter_map(|(at, _)| text[at..].split(['}', ']']).next()).filter(|key| is_key(key)) {
            if context
                .every(Database::Text)
                .all(|(snapshot, text)| !text.is_incomplete("LocalizedText") && !known.has(snapshot, text, key))
                && !is_the_games(context, key)
            {
                let whole = sighting.at("Text");
                let location = whole.text().find(key).map_or(whole.clone(), |at| {
                    whole.source.at(whole.source.span_of(&whole.text()[at..at + key.len()]))
                });
                let meant = context.nearest(sighting.loaded, "LocalizedText", "Tag", key);
                let finding = RULE.at(location, format!("the text `{key}` is not defined"));
                // Tooltips on the game's concepts came with a later patch, whose keys an older game cannot confirm.
                let may_be_newer =
                    key.starts_with("LOC_PEDIA_") && text.contains(&format!("[TIP:{key}]")) && meant.is_none();
                let finding = if may_be_newer {
                    finding.at_most(Severity::Note).help("A newer game may have it.")
                } else {
                    finding
                };
                context.report_undefined(sighting, key, meant.as_deref(), finding, findings);
            }
        }
    }
}
