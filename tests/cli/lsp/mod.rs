//! `civmod lsp`, at the level of the protocol.

mod answers;
mod client;
mod diagnostics;
mod incremental;

use client::Editor;

use crate::support::Sandbox;

const XML: &str = "data/a.xml";
const SQL: &str = "data/b.sql";
const MILL: &str = r#"--- data/a.xml
<Database/>
--- data/b.sql
--- data/mill.xml
<Database>
<Types><Row Type="BUILDING_MILL" Kind="KIND_CONSTRUCTIBLE"/></Types>
<Constructibles><Row ConstructibleType="BUILDING_MILL" Name="LOC_MILL" Cost="5"/></Constructibles>
</Database>
--- text/en.xml
<Database><EnglishText><Row Tag="LOC_MILL" Text="Möll ``` [x](y)"/></EnglishText></Database>"#;

/// A small mod on the miniature game, with two empty files to type into.
fn mill() -> Editor {
    Editor::new(Sandbox::new(MILL).with_modinfo())
}
