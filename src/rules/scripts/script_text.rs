use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::certainty::MAX_IN_A_FILE;
use super::data::has_keys_under;
use crate::model::load::Snapshot;
use crate::model::names::{Elsewhere, Namespace, Place, Resolution, Site};
use crate::model::scripts::LoadedScript;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;
use crate::syntax::script::{TEXT_KEY, Word, WordUse};

pub static RULE: Rule = Rule {
    name: "script-text",
    severity: Severity::Warning,
    what: "A `LOC_` key in a script or page that has no text in the scope that loads it.",
    why: "The player sees the key itself. The menus and the game each have their own text, so an options script that both load needs its text in both. A key that is computed, tested for or given with a fallback is left alone.",
    bad: r#"--- ui/main.js
document.body.title = Locale.compose("LOC_EXAMPLE_GRETING");
--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_EXAMPLE_GREETING" Text="Welcome back"/>
  </EnglishText>
</Database>
"#,
    good: r#"--- ui/main.js
document.body.title = Locale.compose("LOC_EXAMPLE_GREETING");
--- text/example.xml
<Database>
  <EnglishText>
    <Row Tag="LOC_EXAMPLE_GREETING" Text="Welcome back"/>
  </EnglishText>
</Database>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for loaded in context.scripts().running_files() {
        let keys = || loaded.script.words.iter().filter(|word| word.text.starts_with(TEXT_KEY));
        let tested: FxHashSet<&str> =
            keys().filter(|it| it.usage == WordUse::Tested).map(|it| it.text.as_str()).collect();
        let scopes = context.snapshots_running(loaded).into_group_map_by(|snapshot| snapshot.configuration.scope);
        let scopes =
            scopes.into_iter().sorted_by_key(|(scope, _)| *scope).map(|(_, snapshots)| snapshots).collect_vec();
        let whole = keys().filter(|key| key.usage != WordUse::Part && !tested.contains(key.text.as_str()));
        let undefined = whole.filter_map(|key| {
            // A script asks which age it is in, so a key need only be in one.
            let has_it = |snapshot: &&Snapshot| {
                snapshot.get(Database::Text).is_none_or(|text| Namespace::text().has(text, &key.text))
            };
            let lacking = scopes.iter().filter(|snapshots| !snapshots.iter().any(has_it)).collect_vec();
            Some((key, lacking.first()?[0], lacking.len() == scopes.len()))
        });
        for (key, snapshot, is_nowhere) in undefined.take(MAX_IN_A_FILE) {
            report(context, loaded, key, snapshot, is_nowhere, findings);
        }
    }
}

fn report(
    context: &Context<'_>,
    loaded: &LoadedScript,
    key: &Word,
    snapshot: &Snapshot,
    is_nowhere: bool,
    findings: &mut Findings,
) {
    let (name, scope) = (key.text.as_str(), snapshot.configuration.scope.name());
    let resolution = context.resolve(Site { snapshot, group: None }, &Namespace::text(), name);
    let mut finding = RULE.at(loaded.at(key.text.span), format!("the text `{name}` is not defined"));
    // The options screen is in every scope. Other code that two scopes share may run in one of them only.
    let mut is_shown = is_nowhere || key.usage == WordUse::OptionText;
    match &resolution {
        // A mod need not be in English.
        Resolution::Elsewhere(Elsewhere { place: Place::Language(_), .. }) => return,
        Resolution::Elsewhere(Elsewhere { place: Place::Scope(_), location }) => {
            finding.message = format!("the text `{name}` is not loaded in the {scope} scope");
            finding = finding.cause(format!("{scope} {is_shown} {:?}", location.as_ref().map(|it| it.path())));
        }
        // A stem that the script adds to.
        _ if key.usage == WordUse::Stored
            && snapshot.get(Database::Text).is_some_and(|text| has_keys_under(text, name)) =>
        {
            return;
        }
        _ => is_shown &= key.usage != WordUse::Stored || !loaded.script.asks_for_keys(),
    }
    let finding = finding.at_most(if is_shown { Severity::Warning } else { Severity::Note });
    context.report_in_script(finding, name, resolution, findings);
}
