use crate::game::ENGLISH;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{Database, Step};
use crate::syntax::{Location, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-language",
    severity: Severity::Warning,
    what: "A language that the game does not have, or text in one language in a file that loads only in another.",
    why: "No player ever sees that text. Chinese is `zh_Hans_CN` or `zh_Hant_HK`.",
    bad: r#"--- text/example.xml
<Database>
  <LocalizedText>
    <Row Tag="LOC_SILO_NAME" Language="zh_CN" Text="Silo"/>
  </LocalizedText>
</Database>
"#,
    good: r#"--- text/example.xml
<Database>
  <LocalizedText>
    <Row Tag="LOC_SILO_NAME" Language="zh_Hans_CN" Text="Silo"/>
  </LocalizedText>
</Database>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let languages =
        context.versions(Database::Text).next().map(|text| text.distinct("Languages", "Locale")).unwrap_or_default();
    let unknown = |location: Location, written: &str| {
        let is_known = languages.is_empty() || languages.iter().any(|language| language == written);
        let same_language = languages
            .iter()
            .filter(|language| language.get(..2).zip(written.get(..2)).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b)));
        let region = written.rsplit(['_', '-']).next().unwrap_or_default().to_uppercase().replace("TW", "HK");
        let meant = same_language.min_by_key(|language| !language.ends_with(&region));
        let finding =
            RULE.at(location, format!("the game has no language `{written}`")).suggest(written, meant).cause(written);
        // With no likeness to one of the game's, it may be for a language pack or a later patch.
        (!is_known).then(|| if meant.is_some() { finding } else { finding.at_most(Severity::Note) })
    };
    for module in context.subjects {
        let locales = module.items().filter_map(|(.., item)| item.locale.as_ref());
        findings.extend(locales.filter_map(|locale| unknown(module.at(locale.span), locale)));
    }
    for row in context.rows_in(Database::Text, "LocalizedText") {
        let (Some(op), Some(language)) = (row.writer("Language"), row.name("Language")) else { continue };
        let step = row.loaded.step(op);
        if !languages.iter().any(|known| known == language) {
            findings.extend(unknown(row.at("Language"), language));
        } else if let Some(locale) =
            step.item().locale.as_ref().filter(|_| language != ENGLISH && !is_loaded_in(step, language))
        {
            let finding = RULE
                .at(row.at("Language"), format!("this text is `{language}`, but its file loads only for `{locale}`"));
            findings.push(
                finding
                    .related(step.module().at(locale.span), "listed here")
                    .suggest(language, Some(locale.as_str()))
                    .cause(step.item().written.as_str()),
            );
        }
    }
}

/// One file may hold several languages, and be listed once for each.
fn is_loaded_in(step: &Step, language: &str) -> bool {
    let listings =
        step.module().items().map(|(.., item)| item).filter(|item| item.written.text == step.item().written.text);
    listings.into_iter().any(|item| item.locale.as_ref().is_none_or(|locale| locale.eq_ignore_ascii_case(language)))
}
