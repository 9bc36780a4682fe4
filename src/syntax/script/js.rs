//! Parsing JavaScript, within limits.

use std::sync::{Arc, Mutex};

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::{LabeledSpan, SourceType};

use super::nesting::{self, MAX_BRACKETS, MAX_DEPTH};
use super::tree::{Tree, span};
use super::{Fault, Goal, Script, globals, modules, rows, strings};
use crate::syntax::{Source, Span, wording};

/// Any thread has the stack for a tree this deep.
const SHALLOW: usize = 150;
/// Twice what the deepest construct takes for one token, in a build without optimisation.
const STACK_FOR_A_TOKEN: usize = 4 << 10;
/// A tree takes up to a hundred times its text in memory, so larger scripts are not parsed side by side.
const LARGE: usize = 1 << 20;
/// Nobody writes lines this long on average.
const GENERATED_LINE: usize = 400;

pub(super) fn read(script: &mut Script, goal: Goal) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = (script.source.text.len() > LARGE).then(|| ONE_AT_A_TIME.lock());
    let was_read = match nesting::depth(&script.source.text) {
        Some(..=SHALLOW) => return parse(script, goal),
        Some(depth) => std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size((SHALLOW + depth) * STACK_FOR_A_TOKEN);
            thread.spawn_scoped(scope, || parse(script, goal)).is_ok()
        }),
        None => false,
    };
    if !was_read {
        script.is_read = false;
        script.past_limit = Some(format!("it nests more than {MAX_BRACKETS} brackets or {MAX_DEPTH} operations"));
    }
}

fn parse(script: &mut Script, goal: Goal) {
    let (source, allocator) = (Arc::clone(&script.source), Allocator::default());
    let grammar = match goal {
        Goal::Module => SourceType::mjs(),
        Goal::Classic => SourceType::script(),
        Goal::Either => SourceType::unambiguous(),
    };
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, &source.text, grammar).with_options(options).parse();
    let analysis = SemanticBuilder::new().with_check_syntax_error(true).with_build_nodes(true);
    let analysed = analysis.build(&parsed.program);
    // Later errors are often only echoes of the first.
    if let Some(error) = parsed.diagnostics.errors().chain(analysed.diagnostics.errors()).next() {
        script.faults.push(fault(&source, &error.message, error.help.as_deref(), &error.labels));
        script.is_read = false;
        return;
    }
    script.is_module = parsed.program.source_type.is_module();
    script.is_library = is_library(&source);
    let tree = Tree::new(&source, &analysed.semantic);
    script.exports = modules::exports(&tree, &parsed.module_record);
    script.bindings = tree.scoping.symbol_ids().map(|symbol| span(tree.scoping.symbol_span(symbol))).collect();
    globals::read(&tree, script);
    for node in tree.nodes.iter() {
        script.imports.extend(modules::import(&tree, node));
        strings::read(&tree, node, script);
    }
    if script.is_library {
        script.imports.iter_mut().for_each(|import| import.members.clear());
        script.free_names.clear();
    } else {
        script.tables = rows::tables(&tree);
    }
}

fn fault(source: &Source, message: &str, help: Option<&str>, labels: &[LabeledSpan]) -> Fault {
    let within = |label: &LabeledSpan| {
        let clamp = |offset: u32| source.text.floor_char_boundary(offset as usize);
        Span::new(clamp(label.span().start), clamp(label.span().end))
    };
    let main = labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    let others = labels.iter().filter(|label| Some(label.span()) != main.map(LabeledSpan::span));
    let span = main.map(within).unwrap_or_default();
    Fault {
        span,
        message: match (message, &source.text[span.range()]) {
            ("Unexpected token", "") => "it ends too early".to_owned(),
            ("Unexpected token", token) => format!("`{}` is not expected here", wording::excerpt(token)),
            _ => message.to_owned(),
        },
        help: help.map(str::to_owned),
        related: others.filter_map(|label| Some((within(label), label.label()?.to_owned()))).collect(),
    }
}

/// Minified, named as minified, or with the banner or wrapper that libraries are published with.
fn is_library(source: &Source) -> bool {
    let text = source.text.as_str();
    let lines = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).count() + 1;
    let start = &text[..text.floor_char_boundary(2000)];
    text.len() > GENERATED_LINE * lines.max(5)
        || source.path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".min"))
        || ["/*!", "@license", "define.amd", "__webpack_", "__commonJS"].iter().any(|mark| start.contains(mark))
}
