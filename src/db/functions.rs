//! The SQL functions that the engine adds, and conversions of values.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::{Assign, ToSql, ValueRef};

use crate::syntax::ops::Value;

/// The engine's `Make_Hash`: CRC-32 without the final inversion.
pub fn make_hash(text: &[u8]) -> i32 {
    !crc32fast::hash(text) as i32
}

type Maths = (&'static str, i32, fn(f64, f64) -> f64);

/// Whether the game has SQLite's optional maths is not known, so using it must not be an error.
const MATHS: [Maths; 26] = [
    ("sqrt", 1, |x, _| x.sqrt()),
    ("exp", 1, |x, _| x.exp()),
    ("ln", 1, |x, _| positive(x).ln()),
    ("log", 1, |x, _| positive(x).log10()),
    ("log10", 1, |x, _| positive(x).log10()),
    ("log2", 1, |x, _| positive(x).log2()),
    ("log", 2, |base, x| positive(x).ln() / positive(base.ln())),
    ("pow", 2, f64::powf),
    ("power", 2, f64::powf),
    ("mod", 2, |x, y| x % y),
    ("sin", 1, |x, _| x.sin()),
    ("cos", 1, |x, _| x.cos()),
    ("tan", 1, |x, _| x.tan()),
    ("asin", 1, |x, _| x.asin()),
    ("acos", 1, |x, _| x.acos()),
    ("atan", 1, |x, _| x.atan()),
    ("atan2", 2, f64::atan2),
    ("sinh", 1, |x, _| x.sinh()),
    ("cosh", 1, |x, _| x.cosh()),
    ("tanh", 1, |x, _| x.tanh()),
    ("asinh", 1, |x, _| x.asinh()),
    ("acosh", 1, |x, _| x.acosh()),
    ("atanh", 1, |x, _| x.atanh()),
    ("radians", 1, |x, _| x.to_radians()),
    ("degrees", 1, |x, _| x.to_degrees()),
    ("pi", 0, |_, _| std::f64::consts::PI),
];

type Rounding = (&'static str, fn(f64) -> f64);

/// These give an integer back as it is.
const ROUNDINGS: [Rounding; 4] =
    [("ceil", f64::ceil), ("ceiling", f64::ceil), ("floor", f64::floor), ("trunc", f64::trunc)];

/// SQLite stores what is not a number as NULL.
fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { f64::NAN }
}

pub(super) fn install(connection: &mut Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    connection.create_scalar_function("Make_Hash", 1, flags, |call| {
        Ok(match call.get_raw(0) {
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => make_hash(bytes),
            ValueRef::Null => make_hash(b""),
            number => make_hash(Value::from(number).to_string().as_bytes()),
        })
    })?;
    for (name, arity, function) in MATHS {
        connection.create_scalar_function(name, arity, flags, move |call| {
            let argument =
                |index| if index < call.len() { Value::from(call.get_raw(index)).as_number() } else { Some(0.0) };
            Ok(argument(0).zip(argument(1)).map(|(x, y)| function(x, y)))
        })?;
    }
    for (name, round) in ROUNDINGS {
        connection.create_scalar_function(name, 1, flags, move |call| {
            let value = Value::from(call.get_raw(0));
            let integer = value.as_integer().or_else(|| value.as_text()?.trim().parse().ok());
            Ok(integer.map(Value::Integer).or_else(|| Some(Value::Real(round(value.as_number()?)))).unwrap_or_default())
        })?;
    }
    Ok(())
}

impl From<ValueRef<'_>> for Value {
    fn from(value: ValueRef<'_>) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(integer) => Self::Integer(integer),
            ValueRef::Real(real) => Self::Real(real),
            ValueRef::Text(bytes) => match str::from_utf8(bytes) {
                Ok(text) => text.into(),
                Err(_) => Self::from(&*String::from_utf8_lossy(bytes)),
            },
            ValueRef::Blob(bytes) => Self::Blob(bytes.into()),
        }
    }
}

impl ToSql for Value {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let borrowed = match self {
            Self::Null => ValueRef::Null,
            Self::Integer(integer) => ValueRef::Integer(*integer),
            Self::Real(real) => ValueRef::Real(*real),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Blob(bytes) => ValueRef::Blob(bytes),
        };
        borrowed.to_sql(assign)
    }
}
