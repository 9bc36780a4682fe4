//! A value on its way into, or out of, a database.

use std::fmt;
use std::hash::{Hash, Hasher};

use arcstr::Substr;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Integer(i64),
    Real(f64),
    Text(Substr),
    Blob(Box<[u8]>),
}

impl Value {
    /// Trimmed XML text as the game binds it, whatever the column's type.
    pub fn from_xml(text: Substr) -> Self {
        match text.as_bytes().first() {
            None => Self::Null,
            Some(b't' | b'T') if text.eq_ignore_ascii_case("true") => Self::Integer(1),
            Some(b'f' | b'F') if text.eq_ignore_ascii_case("false") => Self::Integer(0),
            Some(b'0'..=b'9' | b'-') => Self::exact_number(&text).unwrap_or(Self::Text(text)),
            Some(_) => Self::Text(text),
        }
    }

    /// A number that prints back as written. Other spellings are left to the column's affinity,
    /// so that `007` keeps its zeros in a text column.
    fn exact_number(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        match digits.split_once('.') {
            None if text == "0" || !digits.starts_with(['0', '+', '-']) => text.parse().ok().map(Self::Integer),
            Some((_, decimals)) if decimals.len() <= 4 && text.len() <= 15 => {
                text.parse().ok().filter(|real: &f64| real.to_string() == text).map(Self::Real)
            }
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }

    /// A number, or text that spells one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Real(real) => Some(*real),
            Self::Text(text) => text.trim().parse().ok().filter(|real: &f64| real.is_finite()),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        self.as_number().is_some_and(|number| number != 0.0)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Real(a), Self::Real(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Blob(a), Self::Blob(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => state.write_u8(0),
            Self::Integer(integer) => integer.hash(state),
            Self::Real(real) => real.to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Blob(bytes) => bytes.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => formatter.pad("NULL"),
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Real(real) => real.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
            Self::Blob(bytes) => write!(formatter, "({} bytes)", bytes.len()),
        }
    }
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Integer(integer) => serializer.serialize_i64(*integer),
            Self::Real(real) => serializer.serialize_f64(*real),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Blob(bytes) => serializer.serialize_bytes(bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn xml_text_binds_as_the_game_binds_it() {
        let bound = |text: &str| Value::from_xml(text.into());
        assert_eq!([bound(""), bound("TRUE"), bound("False")], [Value::Null, 1.into(), 0.into()]);
        assert_eq!([bound("-12"), bound("0.5"), bound("0")], [(-12).into(), Value::Real(0.5), 0.into()]);
        for kept in ["007", "1.50", "-0", "Fasle", "1,5", "-"] {
            assert_eq!(bound(kept), kept.into());
        }
    }
}
