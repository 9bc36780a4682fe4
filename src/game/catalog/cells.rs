//! A column as text, one cell a line: nothing for NULL, a bare name, or a JSON number or string.

use anyhow::Result;
use arcstr::ArcStr;
use itertools::Itertools;

use crate::syntax::ops::Value;

fn is_bare(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !text.contains('\n')
}

pub(super) fn encode<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let cell = |value: &Value| match value {
        Value::Null | Value::Blob(_) => String::new(),
        Value::Text(text) if is_bare(text) => text.to_string(),
        other => serde_json::json!(other).to_string(),
    };
    values.into_iter().map(cell).join("\n")
}

pub(super) fn decode(column: &str) -> impl Iterator<Item = Result<Value>> {
    let shared = ArcStr::from(column);
    let mut start = 0;
    memchr::memchr_iter(b'\n', column.as_bytes()).chain([column.len()]).map(move |end| {
        let range = std::mem::replace(&mut start, end + 1)..end;
        let cell = &column[range.clone()];
        Ok(match cell.as_bytes().first() {
            None => Value::Null,
            Some(b'"') => serde_json::from_str::<String>(cell)?.as_str().into(),
            Some(b'-' | b'0'..=b'9') => cell.parse().map(Value::Integer).or_else(|_| cell.parse().map(Value::Real))?,
            Some(_) => Value::Text(shared.substr(range)),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_comes_back() {
        let values = [
            Value::Null,
            "A_B".into(),
            "".into(),
            "12".into(),
            "a\nb".into(),
            "\"".into(),
            (-3).into(),
            Value::Real(2.0),
            Value::Null,
        ];
        assert_eq!(decode(&encode(&values)).collect::<Result<Vec<_>>>().unwrap(), values);
    }
}
