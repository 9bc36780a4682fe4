//! The values that SQL literals spell.

use arcstr::ArcStr;

use super::{Kind, Lexeme};
use crate::syntax::ops::Value;

/// The value that a lexeme spells, given the text that it is placed in.
pub(super) fn value(lexeme: &Lexeme<'_>, whole: &ArcStr) -> Option<Value> {
    match lexeme.kind {
        Kind::Number => number(lexeme.text),
        Kind::String => Some(Value::Text(lexeme.token(whole).text)),
        Kind::Word if lexeme.is("NULL") => Some(Value::Null),
        Kind::Word if lexeme.is_any(&["TRUE", "FALSE"]) => Some(Value::Integer(lexeme.is("TRUE").into())),
        _ => None,
    }
}

pub(super) fn number(text: &str) -> Option<Value> {
    text.parse().map(Value::Integer).or_else(|_| text.parse().map(Value::Real)).ok()
}
