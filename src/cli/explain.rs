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
    let rule = args.rule.as_ref().map(find).transpose()?;
    let json = || rule.map_or_else(|| json!({ "rules": Rule::all().map(facts).collect::<Vec<_>>() }), facts);
    output.either(args.format == TextOrJson::Json, json, |out| match rule {
        Some(rule) => write!(out, "{}", report::explain_rule(rule)),
        None if args.all => write!(out, "{}", report::rule_reference()),
        None => Rule::all()
            .try_for_each(|rule| writeln!(out, "{:<26} {:<8} {}", rule.name, rule.severity.name(), rule.what)),
    })?;
    Ok(Verdict::Passed)
}
