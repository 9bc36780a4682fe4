//! How much a finding in a script can claim, and what it costs the mod.

use crate::model::scripts::{LoadedScript, Start, Unjudged};
use crate::rules::{Findings, Withheld};
use crate::syntax::script::Fault;
use crate::syntax::{Diagnostic, Location, Severity};

/// A guess compares a name with every other, so a file of nothing but mistakes is cut short after so many of a kind.
pub(super) const MAX_IN_A_FILE: usize = 200;

impl LoadedScript {
    /// A mistake in a file that may never load is no error.
    pub(super) fn limit(&self, finding: Diagnostic) -> Diagnostic {
        if self.entry.start < Start::Perhaps { finding } else { finding.at_most(Severity::Warning) }
    }

    /// Completes a finding that keeps the file from loading.
    pub(super) fn fails(&self, finding: Diagnostic) -> Diagnostic {
        let entry = &self.entry;
        let finding = self.limit(finding);
        match (entry.name == self.file.name, entry.start) {
            (true, Start::Replacement) => {
                finding.help("None of this script runs, nor any of the game's that import it.")
            }
            (true, _) => finding.help("None of this script runs."),
            (false, _) => finding
                .help(format!("`{}` imports this script, so none of that runs either.", entry.name))
                .related(entry.location.clone(), format!("`{}` is loaded here", entry.name)),
        }
    }

    /// Adds what the parser says of a syntax error.
    pub(super) fn explain(&self, fault: &Fault, finding: Diagnostic) -> Diagnostic {
        let sentence = |help: &String| format!("{}.", help.trim_end_matches('.')).replace("?.", "?");
        let finding = fault.help.iter().map(sentence).fold(finding, Diagnostic::help);
        fault.related.iter().fold(finding, |finding, (span, label)| finding.related(self.at(*span), label))
    }
}

/// Counts a place as not judged.
pub(super) fn withhold(reason: &Unjudged, location: Location, findings: &mut Findings) {
    match reason {
        Unjudged::GameScripts => findings.withhold(Withheld::GameScripts, location),
        Unjudged::AbsentMod(id) => findings.withhold(Withheld::Unavailable(vec![id.clone()]), location),
        Unjudged::NoFile => {}
    }
}
