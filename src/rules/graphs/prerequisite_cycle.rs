use super::cycles::Links;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "prerequisite-cycle",
    severity: Severity::Error,
    what: "Tree nodes, promotions or projects that each need the other first.",
    why: "None of them can ever be started, nor anything that comes after them.",
    bad: r#"--- data/example.sql
INSERT INTO ProgressionTreePrereqs (Node, PrereqNode)
SELECT PrereqNode, Node FROM ProgressionTreePrereqs WHERE Node = 'NODE_TECH_AQ_WRITING';
"#,
    good: r#"--- data/example.sql
INSERT INTO ProgressionTreePrereqs (Node, PrereqNode)
SELECT Node, 'NODE_TECH_AQ_SAILING' FROM ProgressionTreePrereqs WHERE Node = 'NODE_TECH_AQ_WRITING';
"#,
    check: Check::Database(check),
};

const NODES: Links = Links { table: "ProgressionTreePrereqs", from: "Node", to: "PrereqNode" };
const PROMOTIONS: Links =
    Links { table: "UnitPromotionDisciplineDetails", from: "UnitPromotionType", to: "PrereqUnitPromotion" };
const PROJECTS: Links = Links { table: "ProjectPrereqs", from: "ProjectType", to: "PrereqProjectType" };

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let needs_only_one = |node: &str| {
        let node = loaded.find("ProgressionTreeNodes", "ProgressionTreeNodeType", node).pop();
        let tree = node.and_then(|node| {
            loaded.find("ProgressionTrees", "ProgressionTreeType", node.get("ProgressionTree").clone()).pop()
        });
        tree.is_none_or(|tree| tree.text("PrereqFormat") != Some("AND"))
    };
    let circles = [
        NODES.circles(loaded, needs_only_one),
        PROMOTIONS.circles(loaded, |_| true),
        PROJECTS.circles(loaded, |_| false),
    ];
    for circle in circles.into_iter().flatten() {
        let finding = RULE
            .at(circle.location, format!("these each need the next first, so none can be started: {}", circle.path));
        let finding =
            circle.others.into_iter().fold(finding, |finding, place| finding.related(place, "also in the circle"));
        findings.push(finding.help("Drop one of these rows, or swap its two names."));
    }
}
