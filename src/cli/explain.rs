//! `civmod explain`.

use std::io::Write;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::output::{Output, TextOrJson, Verdict};
use crate::report;
use crate::rules::Rule;

#[derive(clap::Args)]
pub struct Args {
    /// A rule's name, as in `error[foreign-key]` [default: list them]
    rule: Option<String>,
    /// Print every rule in full
    #[arg(long, conflicts_with = "rule")]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: &Args, output: &mut Output) -> Result<Verdict> {
    let find =
        |name: &String| Rule::named(&name.to_lowercase().replace('_', "-")).ok_or_else(|| anyhow!(Rule::unknown(name)));
    let facts = |rule: &Rule| json!({ "name": rule.name, "severity": rule.severity, "what": rule.what, "why": rule.why, "bad": rule.bad, "good": rule.good });
    match (args.rule.as_ref().map(find).transpose()?, args.format) {
        (Some(rule), TextOrJson::Json) => report::write_json(output, &facts(rule))?,
        (None, TextOrJson::Json) => {
            report::write_json(output, &json!({ "rules": Rule::all().map(facts).collect::<Vec<_>>() }))?
        }
        (Some(rule), TextOrJson::Text) => write!(output, "{}", report::explain_rule(rule))?,
        (None, TextOrJson::Text) if args.all => write!(output, "{}", report::rule_reference())?,
        (None, TextOrJson::Text) => Rule::all()
            .try_for_each(|rule| writeln!(output, "{:<26} {:<8} {}", rule.name, rule.severity.name(), rule.what))?,
    }
    Ok(Verdict::Passed)
}
