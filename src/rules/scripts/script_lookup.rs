use crate::model::names::{Namespace, Resolution};
use crate::model::scripts::LoadedScript;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::script::{TableUse, is_word};
use crate::syntax::{Severity, Token};

pub static RULE: Rule = Rule {
    name: "script-lookup",
    severity: Severity::Warning,
    what: "A literal name that a script looks up in a `GameInfo` table, or compares a key with, and that no age has.",
    why: "The look-up gives `null`, or the comparison never holds. Where the script allows for a missing row it is only a note, unless the name is a near miss.",
    bad: r#"--- ui/main.js
const scout = GameInfo.Units.lookup("UNIT_SCUOT");
console.error(scout.Name);
"#,
    good: r#"--- ui/main.js
const scout = GameInfo.Units.lookup("UNIT_SCOUT");
console.error(scout.Name);
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for loaded in context.scripts().running_files() {
        for used in &loaded.script.tables {
            look_ups(context, loaded, used, findings);
        }
    }
}

fn look_ups(context: &Context<'_>, loaded: &LoadedScript, used: &TableUse, findings: &mut Findings) {
    let Some(table) = context.game_info(&used.table).pop() else { return };
    let mut judge = |names: &Namespace<'_>, name: &Token, is_guarded: bool, message: String| {
        let Some(site) = context.gameplay_site(loaded).filter(|_| is_word(name) && !context.is_shipped(names, name))
        else {
            return;
        };
        let resolution = context.resolve_anywhere(site, names, name);
        let is_typo = resolution.suggestion().is_some_and(|meant| meant.is_near_miss());
        // Code that allows for a missing row may be meant for other mods or versions too.
        if is_typo || matches!(resolution.in_this_game(), Resolution::Missing(_) | Resolution::Unknown(_)) {
            let ceiling = if is_typo || !is_guarded { Severity::Warning } else { Severity::Note };
            context.report_in_script(
                RULE.at(loaded.at(name.span), message).at_most(ceiling),
                name,
                resolution,
                findings,
            );
        }
    };
    if let [key] = &table.primary_key[..] {
        let names = Namespace::of(Database::Gameplay, &table.name, key);
        for lookup in &used.lookups {
            judge(&names, &lookup.key, lookup.is_guarded, format!("`{}` has no row `{}`", table.name, lookup.key));
        }
    }
    let schema =
        context.versions(Database::Gameplay).map(|loaded| loaded.schema()).find(|it| it.table(&table.name).is_some());
    for (column, name) in used.columns.iter().filter_map(|it| Some((&it.column, it.compared_with.as_ref()?))) {
        // Only a key has a closed set of values.
        let parent = table.foreign_key_on(column).zip(schema).and_then(|(key, schema)| schema.target(key));
        let names = match parent {
            Some((parent, [key])) => Namespace::of(Database::Gameplay, &parent.name, key),
            _ if table.is_whole_key(column) => Namespace::of(Database::Gameplay, &table.name, column),
            _ => continue,
        };
        judge(&names, name, true, format!("`{}.{column}` is never `{name}`", table.name));
    }
}
