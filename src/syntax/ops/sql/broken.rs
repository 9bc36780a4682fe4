//! SQL that does not parse has no tree. Its words still tell what it was about, so that its loss causes no other finding.

use std::sync::Arc;

use super::tree::StatementText;
use super::{Kind, Lexeme};
use crate::syntax::ops::facts::{ColumnName, Definition, Literal, SchemaAction, SchemaObject};
use crate::syntax::ops::{StatementFacts, Value, Verb};

const VERBS: [(&str, Verb); 4] =
    [("INSERT", Verb::Insert), ("REPLACE", Verb::Insert), ("UPDATE", Verb::Update), ("DELETE", Verb::Delete)];
const ACTIONS: [(&str, SchemaAction); 3] =
    [("CREATE", SchemaAction::Create), ("ALTER", SchemaAction::Alter), ("DROP", SchemaAction::Drop)];
const OBJECTS: [(&str, SchemaObject); 4] = [
    ("TABLE", SchemaObject::Table),
    ("VIEW", SchemaObject::View),
    ("INDEX", SchemaObject::Index),
    ("TRIGGER", SchemaObject::Trigger),
];

/// Whether a table's name is what comes after these.
pub fn introduces_table(before: &[Lexeme<'_>]) -> bool {
    match before {
        [.., update, or, _] if update.is("UPDATE") && or.is("OR") => true,
        [.., condition, exists] if exists.is("EXISTS") => condition.is_any(&["IF", "NOT"]),
        [.., last] => last.is_any(&["INTO", "FROM", "JOIN", "UPDATE", "TABLE", "VIEW", "REFERENCES"]),
        [] => false,
    }
}

pub(super) fn facts(text: StatementText<'_>) -> StatementFacts {
    let lexemes: Vec<Lexeme<'_>> = text.lexemes_from(0).collect();
    let mut facts = StatementFacts { is_broken: true, ..StatementFacts::default() };
    let (mut tables, mut depth, mut verb) = (Vec::new(), 0, None);
    let action = lexemes.first().and_then(|first| meaning(first, &ACTIONS));
    let unknown: Arc<[_]> = Arc::default();
    for (at, lexeme) in lexemes.iter().enumerate() {
        depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
        facts.has_query |= lexeme.is("SELECT");
        if depth == 0 && action.is_none() && verb.is_none() {
            verb = meaning(lexeme, &VERBS).map(|verb| (verb, tables.len()));
        }
        if lexeme.kind != Kind::Word && !lexeme.is_quoted() || lexeme.is_any(&["IF", "OR"]) {
            continue;
        }
        let name = text.token(lexeme);
        if introduces_table(&lexemes[..at]) {
            tables.push(name);
        } else if lexeme.kind == Kind::String {
            facts.literals.push(Literal { value: Value::Text(name.text), span: name.span, may_be_column: false });
        } else {
            facts.columns.push(ColumnName { name, qualifier: Default::default(), tables: Arc::clone(&unknown) });
        }
    }
    let object = lexemes.iter().find_map(|lexeme| meaning(lexeme, &OBJECTS));
    let target = verb.map(|(_, place)| place).or(action.map(|_| 0)).filter(|&place| place < tables.len());
    facts.target = target.map(|place| tables.remove(place)).unwrap_or_default();
    facts.definition = action.zip(object).map(|(action, object)| {
        let columns = facts.columns.iter().map(|column| column.name.clone().into()).collect();
        Box::new(Definition { action, object, name: facts.target.clone(), columns, trigger: None })
    });
    let otherwise = if lexemes.first().is_some_and(|first| first.is("SELECT")) { Verb::Select } else { Verb::Other };
    StatementFacts { verb: verb.map_or(otherwise, |(verb, _)| verb), reads: tables, ..facts }
}

fn meaning<T: Copy>(lexeme: &Lexeme<'_>, words: &[(&str, T)]) -> Option<T> {
    words.iter().find(|(word, _)| lexeme.is(word)).map(|&(_, meaning)| meaning)
}
