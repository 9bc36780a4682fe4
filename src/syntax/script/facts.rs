//! The facts that a script, stylesheet or page is reduced to.

use crate::syntax::{Span, Token};

/// The name of the export that `import x from` asks for.
pub const DEFAULT_EXPORT: &str = "default";

/// A syntax error.
pub struct Fault {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
}

/// One `import`, `export … from` or literal `import()`.
pub struct Import {
    /// The path, without its quotes.
    pub specifier: Token,
    pub statement: Span,
    pub kind: ImportKind,
    /// The names that must be exported for the script to load.
    pub names: Vec<ImportedName>,
    /// The names that are read from it as a whole module, which are `undefined` if they are not exported.
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportKind {
    /// `import "…"`, or one with names.
    Named,
    /// `import * as x` or `export * as x`.
    Namespace,
    /// `export { … } from`.
    Forwarded,
    /// `export * from`.
    ForwardedAll,
    Dynamic,
    /// An `import()` whose failure is caught.
    Optional,
}

impl ImportKind {
    /// Whether the script runs only once the import has loaded.
    pub fn is_static(self) -> bool {
        !matches!(self, Self::Dynamic | Self::Optional)
    }
}

pub struct ImportedName {
    /// For a default import, the span is that of the local name.
    pub name: Token,
    /// What the importing script calls it.
    pub local: Token,
}

pub struct Member {
    pub name: Token,
    /// It is called or looked into, which throws if it is `undefined`.
    pub throws: bool,
}

pub struct Export {
    pub name: Token,
    /// What the exporting script calls it. A bundler shortens the exported name, and keeps this one.
    pub local: Option<Token>,
}

/// A name that a script uses with no guard, and does not declare.
pub struct FreeName {
    pub name: Token,
    pub other_uses: Vec<Span>,
    pub is_assigned: bool,
    /// Only functions that nothing calls use it.
    pub is_unreached: bool,
}

/// The UI components that a script names.
#[derive(Default)]
pub struct Components {
    pub defined: Vec<Token>,
    /// It also defines one whose name is computed.
    pub defines_computed: bool,
    /// Those that it decorates or takes the definition of.
    pub extended: Vec<Token>,
}

/// Text that names a file.
pub struct Link {
    pub url: Token,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    /// A whole address, which the game will be asked for.
    Address,
    /// The `src` of a page's `<script>` that is not a module.
    ClassicScript,
    /// The start of an address whose rest is computed.
    Prefix,
    /// A file's name, or an address that may never be asked for.
    Hint,
}

/// A string that is shaped like a type's name or a text key.
pub struct Word {
    pub text: Token,
    pub usage: WordUse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordUse {
    /// Given to `Locale`, or put in an attribute that is translated.
    Shown,
    /// The label or description of an entry on the options screen.
    OptionText,
    /// Kept, or passed on.
    Stored,
    /// Compared, tested for, or given with a fallback.
    Tested,
    /// A piece of a computed name.
    Part,
}

/// One `GameInfo.Table`, with what is done to its rows.
pub struct TableUse {
    pub table: Token,
    /// The script allows for the table's absence.
    pub is_guarded: bool,
    pub columns: Vec<ColumnUse>,
    /// The literal arguments of `lookup`.
    pub lookups: Vec<KeyLookup>,
}

pub struct ColumnUse {
    pub column: Token,
    /// The script allows for its being `undefined`.
    pub is_guarded: bool,
    /// The string that it is compared with.
    pub compared_with: Option<Token>,
}

pub struct KeyLookup {
    pub key: Token,
    /// The script allows for there being no such row.
    pub is_guarded: bool,
}

/// A `Database.query` of literals, outside any `try`.
pub struct Query {
    pub database: Token,
    pub sql: Token,
}

/// A declaration that asks for a way to lay elements out.
pub struct Layout {
    pub span: Span,
    pub kind: LayoutKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LayoutKind {
    Grid,
    Table,
    Float,
}
