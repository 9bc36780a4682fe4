use rustc_hash::FxHashMap;

use crate::db::OpId;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::ops::facts::Operand;
use crate::syntax::ops::{DataFile, Op, Verb};

pub static RULE: Rule = Rule {
    name: "loaded-twice",
    severity: Severity::Warning,
    what: "A data file that loads twice in one setup.",
    why: "Whatever it multiplies or adds to is changed twice, and a table with no key gets its rows twice. Where the second run changes nothing, it is a note. Rows that collide are reported as `duplicate-key`.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateDatabase><Item>costs.sql</Item><Item>costs.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- costs.sql
UPDATE Constructibles SET Cost = Cost * 2;
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateDatabase><Item>costs.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- costs.sql
UPDATE Constructibles SET Cost = Cost * 2;
"#,
    check: Check::Database(check),
};

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let mut first_input = FxHashMap::default();
    for (input, file) in loaded.own_data_files().filter(|(_, file)| !file.ops.is_empty()) {
        let first = *first_input.entry(file.id).or_insert(input);
        if first == input || loaded.own_failures().any(|failure| failure.op.input as usize == input) {
            continue;
        }
        let (step, earlier) = (&loaded.steps[input], &loaded.steps[first]);
        let name = &step.item().written;
        let finding = match repeated_change(loaded, file) {
            Some((op, what)) => RULE
                .at(step.location(), format!("`{name}` is loaded twice, so it {what} twice"))
                .related(loaded.journal().head(OpId { input: input as u32, op: op as u32 }), "this runs twice"),
            None => RULE.at(step.location(), format!("`{name}` is loaded twice")).at_most(Severity::Note),
        };
        findings.push(
            finding
                .related(earlier.location(), "first loaded here")
                .help("List it once, or under criteria that exclude each other."),
        );
    }
}

/// The first operation whose second run adds to what its first did, and what it does.
fn repeated_change(loaded: &LoadedDb, file: &DataFile) -> Option<(usize, String)> {
    let is_cleared = |table: &str| {
        let mut others = file.ops.iter().filter(|op| op.target().eq_ignore_ascii_case(table));
        others.any(|op| op.facts().verb == Verb::Delete || op.facts().definition.is_some())
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let mut change = |op: &Op| {
        let (facts, table) = (op.facts(), loaded.schema().table(op.target())?);
        // A statement that asks about the column which it sets may well leave it alone the second time.
        let is_guarded =
            |column: &str| facts.conditions.iter().any(|condition| condition.column.name.eq_ignore_ascii_case(column));
        let mut growing = facts.assignments.iter().filter(|set| {
            matches!(set.value, Operand::Computed)
                && set.reads.iter().any(|read| read.name.eq_ignore_ascii_case(&set.column))
        });
        let has_no_key = || !table.view && table.keys().next().is_none() && loaded.database.only_scope().is_some();
        match facts.verb {
            Verb::Update => growing
                .find(|set| !is_guarded(&set.column))
                .map(|set| format!("changes `{}.{}`", table.name, set.column)),
            Verb::Insert
                if has_no_key()
                    && !facts.tests_absence
                    && seen.insert(table.name.clone())
                    && !is_cleared(&table.name) =>
            {
                Some(format!("adds its rows to `{}`", table.name))
            }
            _ => None,
        }
    };
    file.ops.iter().enumerate().find_map(|(at, op)| Some((at, change(op)?)))
}
