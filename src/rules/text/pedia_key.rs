use rustc_hash::FxHashSet;

use crate::game::ENGLISH;
use crate::model::names::{ModRow, Namespace};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "pedia-key",
    severity: Severity::Warning,
    what: "A Civilopedia text whose key names no page, section or chapter, or whose paragraph follows a gap.",
    why: "The Civilopedia builds the keys that it asks for, as `LOC_PEDIA_PAGE_<type>_CHAPTER_HISTORY_PARA_1`, and counts paragraphs up from 1 until one is missing. Any other text is never shown.",
    bad: r#"--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_PEDIA_PAGE_BUILDING_GRANERY_CHAPTER_HISTORY_PARA_1" Text="Long ago."/>
  </EnglishText>
</Database>
"#,
    good: r#"--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_PEDIA_PAGE_YIELD_GOLD_CHAPTER_HISTORY_PARA_1" Text="Long ago."/>
  </EnglishText>
</Database>
"#,
    check: Check::Once(check),
};

/// The parts of `LOC_PEDIA_<section>_PAGE_<page>_CHAPTER_<chapter>_PARA_<number>`.
struct Key<'a> {
    whole: &'a str,
    section: Option<&'a str>,
    page: &'a str,
    chapter: &'a str,
    paragraph: Option<u32>,
}

impl<'a> Key<'a> {
    fn parse(whole: &'a str) -> Option<Self> {
        let rest = whole.strip_prefix("LOC_PEDIA_")?;
        let (section, rest) = match rest.strip_prefix("PAGE_") {
            Some(rest) => (None, rest),
            None => rest.split_once("_PAGE_").map(|(section, rest)| (Some(section), rest))?,
        };
        let (page, rest) = rest.rsplit_once("_CHAPTER_")?;
        let (chapter, paragraph) = match rest.rsplit_once("_PARA_") {
            Some((chapter, number)) => (chapter, Some(number.parse().ok()?)),
            None => (rest.strip_suffix("_BODY")?, None),
        };
        Some(Self { whole, section, page, chapter, paragraph })
    }

    fn of_paragraph(&self, section: Option<&str>, number: u32) -> String {
        let section = section.map(|section| format!("{section}_")).unwrap_or_default();
        format!("LOC_PEDIA_{section}PAGE_{}_CHAPTER_{}_PARA_{number}", self.page, self.chapter)
    }
}

fn check(context: &Context<'_>, findings: &mut Findings) {
    let rows = context.rows_in(Database::Text, "LocalizedText").iter();
    let mut judged = FxHashSet::default();
    // A translation may be of a newer game's pages.
    for row in rows.filter(|row| row.text("Language") == Some(ENGLISH) && row.inserted().is_some()) {
        let Some(key) = row.name("Tag").and_then(Key::parse) else { continue };
        let is_named = Database::ALL
            .into_iter()
            .flat_map(|database| context.columns_in(database, key.whole))
            .any(|(_, column)| column != "Tag");
        if !is_named && judged.insert(key.whole) && !reports_unknown_part(context, row, &key, findings) {
            findings.extend(after_gap(context, row, &key));
        }
    }
}

fn reports_unknown_part(context: &Context<'_>, row: &ModRow<'_>, key: &Key<'_>, findings: &mut Findings) -> bool {
    let of = |table, column| Namespace::of(Database::Gameplay, table, column);
    let parts = [
        ("page", Some(key.page), of("Types", "Type").or("CivilopediaPages", "PageID")),
        ("section", key.section, of("CivilopediaSections", "SectionID")),
        ("chapter", Some(key.chapter), of("CivilopediaPageLayoutChapters", "ChapterID")),
    ];
    // Quarters and the like have pages and no row in `Types`.
    let is_known = |names: &Namespace<'_>, name| {
        context.is_mentioned(name) || context.is_defined(names, name) || context.is_shipped(names, name)
    };
    let mut named = parts.into_iter().filter_map(|(what, name, names)| Some((what, name?, names)));
    let Some((what, name, names)) = named.find(|(_, name, names)| !is_known(names, name)) else { return false };
    if !context.is_shipped(&Namespace::text(), key.whole) {
        let message = format!("the Civilopedia has no {what} `{name}`, so this text is never shown");
        let finding = RULE.at(super::at_within(row.at("Tag"), name), message);
        context.report(finding, name, context.resolve_anywhere(row.site(), &names, name), findings);
    }
    true
}

fn after_gap(context: &Context<'_>, row: &ModRow<'_>, key: &Key<'_>) -> Option<Diagnostic> {
    let before = key.paragraph?.checked_sub(1).filter(|&before| before > 0)?;
    let english = Namespace::text();
    let has = |key: String| {
        context.is_defined(&english, &key) || context.is_shipped(&english, &key) || context.is_unloaded(&key)
    };
    if has(key.of_paragraph(key.section, before)) || has(key.of_paragraph(None, before)) {
        return None;
    }
    let sections = context
        .versions(Database::Gameplay)
        .take(1)
        .flat_map(|loaded| loaded.distinct("CivilopediaSections", "SectionID"));
    if key.section.is_none() && sections.into_iter().any(|section| has(key.of_paragraph(Some(&section), before))) {
        return None;
    }
    let finding =
        RULE.at(row.at("Tag"), format!("there is no paragraph {before} before this one, so it is never shown"));
    Some(finding.help("The Civilopedia stops at the first number that is missing."))
}
