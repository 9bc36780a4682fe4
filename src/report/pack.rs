//! What `pack` says of an archive.

use itertools::Itertools;

use crate::syntax::wording::count;
use crate::tools::Summary;
use crate::tools::pack::{Packed, Reason};

/// More paths than this for one reason are only counted.
const MAX_LISTED: usize = 20;

/// What was left out and what was written, or why nothing was.
pub fn closing_lines(packed: &Packed, summary: &Summary) -> Vec<String> {
    let Some(archive) = &packed.archive else {
        return vec![format!("Not packed: mend the {} first.", if summary.errors > 0 { "errors" } else { "warnings" })];
    };
    let mut lines = Vec::new();
    for alike in packed.left_out.chunk_by(|a, b| a.reason == b.reason) {
        let paths = alike.iter().take(MAX_LISTED).map(|left| &left.path).join(", ");
        let rest = alike.len().saturating_sub(MAX_LISTED);
        let rest = if rest > 0 { format!(" and {rest} more, which `--format json` lists") } else { String::new() };
        lines.push(format!("Left out ({}): {paths}{rest}", alike[0].reason.describe()));
    }
    if packed.left_out.iter().any(|left| left.reason == Reason::Unused) {
        lines.push("If players need one of these, add `--include PATTERN`.".to_owned());
    }
    lines.push(format!("Wrote {archive}: {} in the folder `{}`.", count(packed.files.len(), "file"), packed.folder));
    lines
}
