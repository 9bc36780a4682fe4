use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::language_of;
use crate::game::ENGLISH;
use crate::model::names::Namespace;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::{ActionKind, Database, Item, Module};
use crate::syntax::ops::{Conflict, Op};

pub static RULE: Rule = Rule {
    name: "translation-as-english",
    severity: Severity::Warning,
    what: "A translation whose rows are filed as English.",
    why: "It collides with the English text or replaces it, and its own language still has none.",
    bad: r#"--- text/en_us/names.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_SILO_NAME" Text="Silo"/>
  </EnglishText>
</Database>
--- text/fr_FR/names.xml
<Database>
  <EnglishText>
    <Replace Tag="LOC_SILO_NAME" Text="Grenier"/>
  </EnglishText>
</Database>
"#,
    good: r#"--- text/en_us/names.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_SILO_NAME" Text="Silo"/>
  </EnglishText>
</Database>
--- text/fr_FR/names.xml
<Database>
  <LocalizedText>
    <Row Tag="LOC_SILO_NAME" Language="fr_FR" Text="Grenier"/>
  </LocalizedText>
</Database>
"#,
    check: Check::Mod(check),
};

fn check(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let loaded =
        module.items().filter(|(_, action, _)| action.kind == ActionKind::Data(Database::Text)).map(|(.., item)| item);
    for items in [loaded.unique_by(|item| item.written.as_str()).collect_vec(), module.browser_text.iter().collect()] {
        let language = |item: &Item| item.locale.as_deref().and_then(language_of).or_else(|| language_of(item.path()));
        if items.iter().all(|item| language(item).is_none()) {
            continue;
        }
        let files = items
            .iter()
            .map(|item| (item, language(item), context.workspace.own_data_file(module, item)))
            .collect_vec();
        let originals = files
            .iter()
            .filter(|(_, language, _)| language.is_none())
            .flat_map(|(.., data_file)| data_file.ops.iter().filter_map(english_tag));
        let originals: FxHashSet<&str> = originals.collect();
        for (item, language, data_file) in &files {
            let is_original = |op: &Op, tag: &str| {
                // Adding the game's own tag again is a duplicate key.
                let replaces_games = || {
                    language.is_some()
                        && item.locale.is_none()
                        && op.conflict() == Conflict::Replace
                        && context.is_shipped(&Namespace::text(), tag)
                };
                originals.contains(tag) || replaces_games()
            };
            let repeats = data_file.ops.iter().filter(|op| english_tag(op).is_some_and(|tag| is_original(op, tag)));
            // Replacing English only for players of that language does show them the translation.
            let works = |op: &&Op| item.locale.is_some() && op.conflict() == Conflict::Replace;
            let (Some(language), Some(op)) = (language, repeats.into_iter().find(|op| !works(op))) else { continue };
            let span = op.field("Language").map_or(op.table.span, |field| field.span);
            let finding = RULE.at(data_file.at(span), format!("this `{language}` file puts its text under English"));
            findings.push(finding.help(format!("Use `<LocalizedText>` with `Language=\"{language}\"` on each row.")));
        }
    }
}

fn english_tag(op: &Op) -> Option<&str> {
    let is_english = op.table.eq_ignore_ascii_case("EnglishText")
        || op.field("Language").is_some_and(|field| field.value.as_text() == Some(ENGLISH));
    op.field("Tag").filter(|_| is_english)?.value.as_text()
}
