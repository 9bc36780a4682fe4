use itertools::Itertools;

use super::Examine;
use super::precedence::{Link, chain};
use crate::model::load::Workspace;
use crate::rules::{Check, Rule};
use crate::syntax::modinfo::Lineup;
use crate::syntax::{Diagnostic, Severity, wording};

pub static RULE: Rule = Rule {
    name: "circular-dependency",
    severity: Severity::Error,
    what: "Mods that each must load after the other.",
    why: "No order satisfies them all. Through `<References>` alone it is a warning, since the mods can still be active, in an order that is undefined.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="second" title="second"/></Dependencies>
</Mod>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="first" title="first"/></Dependencies>
</Mod>
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo"/>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="first" title="first"/></Dependencies>
</Mod>
"#,
    check: Check::Together(&[Examine::Modinfos(find)]),
};

fn find(_: &Workspace, lineup: &Lineup) -> Vec<Diagnostic> {
    let cycles = lineup.modules.iter().filter(|module| !module.shipped).filter_map(|module| {
        let of_dependencies = chain(lineup, module, module, false).map(|cycle| (cycle, Severity::Error));
        of_dependencies.or_else(|| Some((chain(lineup, module, module, true)?, Severity::Warning)))
    });
    let members =
        |(cycle, _): &(Vec<Link<'_>>, _)| cycle.iter().map(|link| link.later.id.clone()).sorted().collect_vec();
    cycles.unique_by(members).map(|(cycle, severity)| circular(&cycle).at_most(severity)).collect()
}

fn circular(cycle: &[Link<'_>]) -> Diagnostic {
    let place = |link: &Link<'_>| link.author.at(link.entry.span);
    let names = wording::names(cycle.iter().map(|link| &link.later.id), "and");
    let mut finding = RULE
        .at(place(&cycle[0]), format!("{names} form a circle in which each must load after the next"))
        .help("Remove one of these entries.");
    for link in &cycle[1..] {
        finding = finding.related(place(link), format!("`{}` loads after `{}`", link.later.id, link.earlier.id));
    }
    finding
}
