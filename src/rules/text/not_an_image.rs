use std::sync::Arc;

use itertools::Itertools;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{ActionKind, Module};
use crate::syntax::{Lookup, Severity, has_extension};

pub static RULE: Rule = Rule {
    name: "not-an-image",
    severity: Severity::Warning,
    what: "An imported image file whose contents are not an image of the format that its name says.",
    why: "It shows as a blank. That happens when a download saves a web page or a Git LFS pointer in its place, or a file is renamed rather than exported. Another format that the interface can draw is a note. An empty file is not judged.",
    bad: r#"--- art/silo.png
version https://git-lfs.github.com/spec/v1
"#,
    good: r#"--- art/silo.png
"#,
    check: Check::Mod(check),
};

/// A file format, known by its first bytes.
struct Format {
    start: &'static [u8],
    name: &'static str,
    /// The extensions of an image that the interface draws. None for anything else.
    extensions: &'static [&'static str],
}

const FORMATS: [Format; 7] = [
    Format { start: b"\x89PNG\r\n\x1a\n", name: "a PNG image", extensions: &["png"] },
    Format { start: b"\xff\xd8\xff", name: "a JPEG image", extensions: &["jpg", "jpeg"] },
    Format { start: b"DDS ", name: "a DDS texture", extensions: &["dds"] },
    Format { start: b"BM", name: "a BMP image", extensions: &["bmp"] },
    Format { start: b"RIFF", name: "a WebP image", extensions: &[] },
    Format { start: b"version https:", name: "a Git LFS pointer", extensions: &[] },
    Format { start: b"<", name: "a web page or other markup", extensions: &[] },
];
const START_BYTES: u64 = 16;

fn check(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let imports =
        module.items().filter(|(_, action, item)| action.kind == ActionKind::Import && item.parts().0.is_none());
    for (.., item) in imports.unique_by(|(.., item)| item.path()) {
        let is_named_for =
            |format: &&Format| format.extensions.iter().any(|extension| has_extension(item.path(), extension));
        let Some(named) = FORMATS.iter().find(is_named_for) else { continue };
        let Lookup::Found { path, .. } = module.folder.find(item.path()) else { continue };
        let Ok(start) = context.workspace.files.read_start(&path, START_BYTES) else { continue };
        if start.is_empty() || start.starts_with(named.start) {
            continue;
        }
        let (location, file) = (module.at(item.written.span), item.path());
        let finding = match FORMATS.iter().find(|format| start.starts_with(format.start)) {
            Some(real) if !real.extensions.is_empty() => RULE
                .at(location, format!("`{file}` is {}, not {}", real.name, named.name))
                .at_most(Severity::Note)
                .cause(real.name),
            Some(real) => RULE
                .at(location, format!("`{file}` is {}, not {}, so it shows as a blank", real.name, named.name))
                .cause(real.name),
            None => RULE.at(location, format!("`{file}` is not {}, so it shows as a blank", named.name)),
        };
        findings.push(finding.help("Export the picture again in that format."));
    }
}
