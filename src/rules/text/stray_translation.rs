use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::ENGLISH;
use crate::model::names::{Likeness, Namespace};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "stray-translation",
    severity: Severity::Warning,
    what: "A translation of a key that has no English text and that nothing uses.",
    why: "Nobody sees it. Where it nearly matches a key that this language lacks, its players see English there. Any other is left over, or is for a newer game or another mod; it is a note, unless the mod otherwise translates its own text.",
    bad: r#"--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_SILO_NAME" Text="Silo"/>
  </EnglishText>
  <LocalizedText>
    <Row Tag="LOC_SILO_NMAE" Language="de_DE" Text="Speicher"/>
  </LocalizedText>
</Database>
"#,
    good: r#"--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_SILO_NAME" Text="Silo"/>
  </EnglishText>
  <LocalizedText>
    <Row Tag="LOC_SILO_NAME" Language="de_DE" Text="Speicher"/>
  </LocalizedText>
</Database>
"#,
    check: Check::Once(check),
};

/// A translation of a whole newer game has thousands of such keys, and each search for a near one takes time.
const MAX_SEARCHED: usize = 100;

fn check(context: &Context<'_>, findings: &mut Findings) {
    let rows = context.rows_in(Database::Text, "LocalizedText").iter().filter(|row| row.inserted().is_some());
    let keyed = rows.filter_map(|row| Some((row, row.name("Tag")?, row.name("Language")?)));
    let (originals, translations): (Vec<_>, Vec<_>) = keyed.partition(|&(_, _, language)| language == ENGLISH);
    if translations.is_empty() {
        return;
    }
    let originals: FxHashSet<&str> = originals.into_iter().map(|(_, key, _)| key).collect();
    let (english, mut is_stray) = (Namespace::text(), FxHashMap::default());
    let strays = translations.iter().filter(|&&(_, key, _)| {
        !originals.contains(key)
            && *is_stray.entry(key).or_insert_with(|| {
                !context.is_text_used(key) && !context.is_defined(&english, key) && !context.is_shipped(&english, key)
            })
    });
    let strays = strays.collect_vec();
    // Otherwise the key may be another mod's or a newer game's.
    let translates_itself =
        translations.iter().filter(|(_, key, _)| originals.contains(key)).count() * 2 >= translations.len();
    let mut near_keys = FxHashMap::default();
    for &(row, key, language) in strays {
        if near_keys.len() < MAX_SEARCHED && !near_keys.contains_key(key) {
            let near = context.versions(Database::Text).filter_map(|text| context.suggest(text, &english, key));
            near_keys.insert(
                key,
                near.min_by_key(|meant| meant.likeness).filter(|meant| meant.likeness <= Likeness::OneLetter),
            );
        }
        let is_translated = |meant: &str| {
            context
                .mentions_in(Database::Text, meant)
                .any(|(other, column)| column == "Tag" && other.text("Language") == Some(language))
        };
        let meant = near_keys
            .get(key)
            .cloned()
            .flatten()
            .filter(|meant| !is_translated(&meant.name) && (meant.is_own || meant.likeness == Likeness::Jumbled));
        let finding = RULE.at(
            row.at("Tag"),
            format!("`{key}` has no English text and nothing uses it, so nobody sees this translation"),
        );
        match meant {
            Some(meant) => findings.push_unless_named(finding.suggest(key, Some(meant)).cause(key), [key]),
            // A mod with no English gives its scripts such keys.
            None if originals.is_empty() => {}
            None => {
                let severity = if translates_itself && context.absent_mods(row.site()).is_empty() {
                    Severity::Warning
                } else {
                    Severity::Note
                };
                findings
                    .push(finding.help("Delete it, or add the English text.").cause(severity.name()).at_most(severity));
            }
        }
    }
}
