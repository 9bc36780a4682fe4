use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "replaced-parent",
    severity: Severity::Note,
    what: "A `Replace` of one of the game's rows that other rows refer to.",
    why: "A replace deletes the row and inserts another, so every column that it leaves out falls back to its default. Whether the rows that refer to it survive is not certain; civmod keeps them. An `Update` avoids both.",
    bad: r#"--- data/example.xml
<Database>
  <Traits>
    <Replace TraitType="TRAIT_GREECE" InternalOnly="true"/>
  </Traits>
</Database>
"#,
    good: r#"--- data/example.xml
<Database>
  <Traits>
    <Update>
      <Where TraitType="TRAIT_GREECE"/>
      <Set InternalOnly="true"/>
    </Update>
  </Traits>
</Database>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for rows in context.tables() {
        let (table, schema) = (rows[0].table(), rows[0].loaded.schema());
        let [key] = &table.primary_key[..] else { continue };
        for row in rows.iter().filter(|row| row.inserted().is_some() && !row.is_new()) {
            let name = row.get(key);
            let mut children = schema.children(&table.name);
            if let Some((child, _)) = children.find(|(child, reference)| {
                row.loaded.has_all(&child.name, &reference.columns, std::slice::from_ref(name))
            }) {
                let finding = RULE.at(row.at(key), format!("this replaces `{name}`, which `{}` refers to", child.name));
                findings.push(finding.help("Use an `Update` to change only some columns."));
            }
        }
    }
}
