use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::base::{names::Choice, numbers};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected a number, true, false, a name in quotes or a list")]
pub enum Value {
    Flag(bool),
    Number(f64),
    Name(String),
    List(Vec<Value>),
}

impl Value {
    /// One word, as people type it.
    pub fn typed(text: &str) -> Self {
        let text = text.trim().trim_matches('"');
        let (digits, divisor) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim(), 100.0));
        // Only a comma where we would print one separates thousands: "0,5" is not five.
        let grouped = digits.replace(',', "").parse().ok().filter(|&whole| numbers::count(whole) == digits);
        let number = grouped.map(|whole| whole as f64).or_else(|| digits.replace('_', "").parse().ok());
        match (number, text.to_lowercase().as_str()) {
            (Some(number), _) => Self::Number(number / divisor),
            (_, "true" | "yes" | "on") => Self::Flag(true),
            (_, "false" | "no" | "off") => Self::Flag(false),
            _ => Self::Name(text.into()),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Number(whole) if *whole == (*whole as i64) as f64 => (*whole as i64).serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Name(name) => name.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(whole) if *whole == (*whole as u64) as f64 => f.write_str(&numbers::count(*whole as u64)),
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => f.write_str(name),
            Self::List(items) if items.is_empty() => f.write_str("none"),
            Self::List(items) => f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}

/// What a setting is read as. The value has passed its declaration's check.
pub trait FromValue {
    fn from_value(value: &Value) -> Self;
}

impl FromValue for bool {
    fn from_value(value: &Value) -> Self {
        *value == Value::Flag(true)
    }
}

impl FromValue for f64 {
    fn from_value(value: &Value) -> Self {
        value.number().expect("checked to be a number")
    }
}

impl FromValue for u64 {
    fn from_value(value: &Value) -> Self {
        f64::from_value(value) as Self
    }
}

impl FromValue for usize {
    fn from_value(value: &Value) -> Self {
        f64::from_value(value) as Self
    }
}

impl<T: Choice> FromValue for T {
    fn from_value(value: &Value) -> Self {
        T::named(&value.to_string()).expect("checked to be one of the choices")
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Self {
        value.items().iter().map(T::from_value).collect()
    }
}
