//! Repairs as a unified diff.

use std::io::{self, Write};

use super::{display_path, printable};
use crate::syntax::Source;

pub fn write_patch(out: &mut dyn Write, before: &Source, after: &Source) -> io::Result<()> {
    let name = printable(&display_path(&before.path)).into_owned();
    let diff = similar::TextDiff::from_lines(before.text.as_str(), after.text.as_str());
    for line in diff.unified_diff().header(&name, &name).to_string().split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        let cells: Vec<_> = content.split('\t').map(printable).collect();
        write!(out, "{}{}", cells.join("\t"), &line[content.len()..])?;
    }
    Ok(())
}
