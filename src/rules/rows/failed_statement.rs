use super::same_name_in_file;
use crate::db::Fault;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "failed-statement",
    severity: Severity::Error,
    what: "An operation that SQLite refuses for a reason that no other rule covers.",
    why: "The game refuses to start the age. `EnglishText` is the common case: it is a view that takes only inserts.",
    bad: r#"--- text/example.xml
<Database>
  <EnglishText>
    <Update>
      <Where Tag="LOC_YIELD_FOOD_NAME"/>
      <Set Text="Grain"/>
    </Update>
  </EnglishText>
</Database>
"#,
    good: r#"--- text/example.xml
<Database>
  <EnglishText>
    <Replace Tag="LOC_YIELD_FOOD_NAME" Text="Grain"/>
  </EnglishText>
</Database>
"#,
    check: Check::Database(check),
};

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    for failure in loaded.own_failures() {
        let Fault::Refused(message) = &failure.fault else { continue };
        let (data_file, op) = (loaded.journal().data_file(failure.op), loaded.journal().op(failure.op));
        // A statement that was reported while it was read fails here for the same reason.
        if data_file
            .problems
            .iter()
            .any(|problem| problem.severity == Severity::Error && op.span.contains(problem.location.span))
        {
            continue;
        }
        let location = data_file.at(failure.span);
        let finding = RULE.at(location.clone(), wording::excerpt(message)).cause(same_name_in_file(&location, message));
        findings.push(if message.contains("EnglishText because it is a view") {
            finding.help("Use `Replace`, or change `LocalizedText` with `Language=\"en_US\"`.")
        } else {
            finding
        });
    }
}
