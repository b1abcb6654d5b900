use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::{names::Choice, numbers, tokens};

/// No setting comes near it. A longer list is refused before the rest of it is read.
const LONGEST_LIST: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(f64),
    Name(String),
    List(Vec<Value>),
}

impl Value {
    /// One word, as people type it. Only a whole number may have commas between its thousands: elsewhere "1,500"
    /// is one and a half to many people, just as "1.000" is a thousand. What could be either stays a name.
    pub fn typed(text: &str, whole: bool) -> Self {
        let text = text.trim().trim_matches('"');
        let grouped = text.replace(',', "").parse().ok().filter(|&number| whole && numbers::count(number) == text);
        let number = match text.strip_suffix('%') {
            _ if whole && text.ends_with(".000") => None,
            Some(digits) => tokens::hundredth(digits.trim()),
            None => grouped.map(|number| number as f64).or_else(|| text.replace('_', "").parse().ok()),
        };
        match (number, text.to_lowercase().as_str()) {
            (Some(number), _) => Self::Number(number),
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

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, true, false, a name or a list")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, name: &str) -> Result<Value, E> {
        Ok(Value::Name(name.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == LONGEST_LIST {
                return Err(de::Error::custom(format_args!("a setting's list holds at most {LONGEST_LIST} values")));
            }
            items.push(item);
        }
        Ok(Value::List(items))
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
            Self::List(items) => {
                // Here a comma parts one item from the next.
                let item = |item: &Self| item.number().map_or_else(|| item.to_string(), |number| number.to_string());
                f.write_str(&items.iter().map(item).collect::<Vec<_>>().join(", "))
            }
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
