use std::marker::PhantomData;

use super::{Category, Settings, Value};
use crate::{
    base::{Error, Result, names, names::Choice, numbers},
    require,
};

const MAX_SIZES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    pub percent: bool,
    /// The part that a slider covers. A typed value may lie anywhere from `min` to `max`.
    pub slider: (f64, f64),
    /// Whether it is a rate, whose small values need most of the slider.
    pub rate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag {
        default: bool,
    },
    Number {
        default: f64,
        range: Range,
    },
    Choice {
        default: &'static str,
        options: &'static [&'static str],
    },
    /// One or more of the options, each once.
    Choices {
        default: &'static [&'static str],
        options: &'static [&'static str],
    },
    /// A short list of positive whole numbers, such as layer widths.
    Sizes {
        default: &'static [u32],
        max: u32,
    },
}

/// Says whether a setting has any effect.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition(pub fn(&Settings) -> bool);

/// Functions cannot be compared, so a declaration is known by its other fields.
impl PartialEq for Condition {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A [`Setting`] of any type, for a list of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) category: Category,
    /// Whether it can change in the middle of a run.
    pub(crate) live: bool,
    pub(crate) kind: Kind,
    pub(super) condition: Condition,
    /// If there is one, `live` follows it.
    pub(super) live_if: Option<Condition>,
    title: Option<&'static str>,
    /// One for each option of a choice.
    option_labels: &'static [&'static str],
}

impl Declaration {
    /// What it is called on screen.
    pub(crate) fn title(&self) -> String {
        names::title(self.title.unwrap_or(self.name))
    }

    /// What one of its options is called on screen.
    pub(crate) fn option_label(&self, option: &str) -> String {
        let (Kind::Choice { options, .. } | Kind::Choices { options, .. }) = self.kind else { return option.into() };
        let index = options.iter().position(|known| *known == option);
        names::spoken(index.map_or(option, |index| self.option_labels[index]))
    }

    pub(crate) fn default_value(&self) -> Value {
        let name = |name: &str| Value::Name(name.into());
        match self.kind {
            Kind::Flag { default } => Value::Flag(default),
            Kind::Number { default, .. } => Value::Number(default),
            Kind::Choice { default, .. } => name(default),
            Kind::Choices { default, .. } => Value::List(default.iter().copied().map(name).collect()),
            Kind::Sizes { default, .. } => {
                Value::List(default.iter().map(|&size| Value::Number(size.into())).collect())
            }
        }
    }

    /// The values that are allowed, in words.
    pub(crate) fn allowed(&self) -> String {
        match self.kind {
            Kind::Flag { .. } => "true or false".into(),
            Kind::Number { range, .. } => {
                let noun = if range.whole { "a whole number" } else { "a number" };
                format!("{noun} from {} to {}", Value::Number(range.min), Value::Number(range.max))
            }
            Kind::Choice { options, .. } => format!("one of {}", options.join(", ")),
            Kind::Choices { options, .. } => format!("one or more of {}, each once", options.join(", ")),
            Kind::Sizes { max, .. } => format!("up to {MAX_SIZES} whole numbers from 1 to {max}"),
        }
    }

    /// The value in its standard spelling, if it is allowed. A name is read as text that was typed for this setting.
    pub(crate) fn check(&self, value: &Value) -> Result<Value> {
        let value = &match value {
            Value::Name(text) => self.read(text)?,
            typed => typed.clone(),
        };
        let within = |value: &Value, min: f64, max: f64, whole: bool| {
            value.number().is_some_and(|number| (min..=max).contains(&number) && (!whole || number.fract() == 0.0))
        };
        let option = |value: &Value, options: &[&str]| {
            let index = names::position(self.name, &value.to_string(), options.iter().copied())?;
            Ok(Value::Name(options[index].into()))
        };
        let items = value.items();
        let checked = match self.kind {
            Kind::Flag { .. } => matches!(value, Value::Flag(_)).then(|| value.clone()),
            Kind::Number { range, .. } => within(value, range.min, range.max, range.whole).then(|| value.clone()),
            Kind::Choice { options, .. } => Some(option(value, options)?),
            Kind::Choices { options, .. } => {
                let chosen = items.iter().map(|item| option(item, options)).collect::<Result<Vec<_>>>()?;
                let distinct = (1..chosen.len()).all(|index| !chosen[..index].contains(&chosen[index]));
                (distinct && !chosen.is_empty()).then_some(Value::List(chosen))
            }
            Kind::Sizes { max, .. } => {
                let sound = items.len() <= MAX_SIZES && items.iter().all(|item| within(item, 1.0, max.into(), true));
                sound.then(|| Value::List(items.to_vec()))
            }
        };
        let hint = match (self.kind, value) {
            (Kind::Number { .. }, Value::Name(text)) if text.contains([',', '.']) => ". Write numbers like 1000 or 0.5",
            _ => "",
        };
        let shown = if matches!(value, Value::List(items) if !items.is_empty()) {
            format!("[{value}]")
        } else {
            value.to_string()
        };
        let refusal = || format!("{} must be {}, not `{shown:.200}`{hint}", self.name, self.allowed());
        checked.ok_or_else(|| Error::Input(refusal()))
    }

    /// Reads a value typed on the command line or into a field.
    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        self.check(&Value::Name(text.into()))
    }

    fn read(&self, text: &str) -> Result<Value> {
        Ok(match self.kind {
            Kind::Choices { .. } | Kind::Sizes { .. } => {
                require!(
                    !text.contains(",0"),
                    "{}: commas part the items of a list, so write 1024 and not 1,024",
                    self.name
                );
                let words =
                    text.split([',', ';', ' ', '[', ']']).filter(|word| !word.is_empty() && !names::same(word, "none"));
                Value::List(words.map(|word| Value::typed(word, true)).collect())
            }
            Kind::Choice { .. } => Value::Name(text.trim().trim_matches('"').into()),
            Kind::Number { range, .. } => Value::typed(text, range.whole),
            Kind::Flag { .. } => Value::typed(text, false),
        })
    }

    /// The value as a slider or a caption shows it.
    pub(crate) fn show(&self, value: &Value) -> String {
        match (self.kind, value) {
            (Kind::Number { range, .. }, Value::Number(share)) if range.percent => {
                format!("{} %", numbers::measure(share * 100.0))
            }
            (_, Value::Number(number)) if number.fract() != 0.0 => {
                format!("{number:.4e}").parse().unwrap_or(*number).to_string()
            }
            // With commas, it could not be edited and read back.
            (Kind::Number { range, .. }, Value::Number(number)) if !range.whole => number.to_string(),
            _ => value.to_string(),
        }
    }
}

/// A setting, declared once as a constant. Its slider, `--set` and its checks all come from this.
pub struct Setting<T>(Declaration, PhantomData<T>);

impl<T> Setting<T> {
    const fn new(name: &'static str, kind: Kind) -> Self {
        let declared = Declaration {
            name,
            help: "",
            category: Category::Setup,
            live: false,
            kind,
            condition: Condition(|_| true),
            live_if: None,
            title: None,
            option_labels: &[],
        };
        Self(declared, PhantomData)
    }

    const fn ranged(name: &'static str, default: f64, min: f64, max: f64, whole: bool, percent: bool) -> Self {
        let range = Range { min, max, whole, percent, slider: (min, max), rate: percent };
        Self::new(name, Kind::Number { default, range })
    }

    /// One line for its tooltip, with no full stop.
    pub const fn help(mut self, help: &'static str) -> Self {
        self.0.help = help;
        self
    }

    /// Lets it change mid-run, and lists it under `group`.
    pub const fn live(self, group: &'static str) -> Self {
        self.live_in(Category::Custom(group))
    }

    pub(crate) const fn live_in(mut self, category: Category) -> Self {
        self.0.live = true;
        self.listed_in(category)
    }

    /// Lets it change mid-run while `condition` holds, as it must for the defaults.
    pub(crate) const fn live_if(mut self, condition: fn(&Settings) -> bool) -> Self {
        (self.0.live, self.0.live_if) = (true, Some(Condition(condition)));
        self
    }

    pub(crate) const fn listed_in(mut self, category: Category) -> Self {
        self.0.category = category;
        self
    }

    /// What it is called on screen, where its name would mean little to a newcomer.
    pub(crate) const fn titled(mut self, title: &'static str) -> Self {
        self.0.title = Some(title);
        self
    }

    /// Says that it has no effect unless `condition` holds.
    pub(crate) const fn only_if(mut self, condition: fn(&Settings) -> bool) -> Self {
        self.0.condition = Condition(condition);
        self
    }

    /// Gives it a logarithmic slider from 0.
    pub(crate) const fn rate(mut self) -> Self {
        if let Kind::Number { range, .. } = &mut self.0.kind {
            range.rate = true;
        }
        self
    }

    const fn with_option_labels(mut self, labels: &'static [&'static str]) -> Self {
        self.0.option_labels = labels;
        self
    }

    /// The part of its range that the slider covers, if not all.
    pub const fn slider(mut self, low: f64, high: f64) -> Self {
        if let Kind::Number { range, .. } = &mut self.0.kind {
            range.slider = (low, high);
        }
        self
    }

    /// For a learner that shares a numeric setting but starts it elsewhere.
    pub(crate) const fn starting_at(mut self, start: f64) -> Self {
        if let Kind::Number { default, .. } = &mut self.0.kind {
            *default = start;
        }
        self
    }

    /// For [`Learner::settings`](crate::Learner::settings).
    pub const fn declared(&self) -> Declaration {
        self.0
    }
}

impl Setting<bool> {
    /// On or off.
    pub const fn flag(name: &'static str, default: bool) -> Self {
        Self::new(name, Kind::Flag { default })
    }
}

impl Setting<f64> {
    /// Any number from `min` to `max`.
    pub const fn number(name: &'static str, default: f64, min: f64, max: f64) -> Self {
        Self::ranged(name, default, min, max, false, false)
    }

    /// A number from 0 to 1, shown as a percentage.
    pub const fn share(name: &'static str, default: f64) -> Self {
        Self::ranged(name, default, 0.0, 1.0, false, true)
    }
}

impl Setting<u64> {
    /// A whole number from `min` to `max`.
    pub const fn count(name: &'static str, default: u64, min: u64, max: u64) -> Self {
        Self::ranged(name, default as f64, min as f64, max as f64, true, false)
    }
}

impl Setting<usize> {
    pub(crate) const fn size(name: &'static str, default: usize, min: usize, max: usize) -> Self {
        Self::ranged(name, default as f64, min as f64, max as f64, true, false)
    }
}

impl Setting<Vec<usize>> {
    pub(crate) const fn sizes(name: &'static str, default: &'static [u32], max: u32) -> Self {
        Self::new(name, Kind::Sizes { default, max })
    }
}

impl<T: Choice> Setting<T> {
    pub(crate) const fn choice(name: &'static str, default: &'static str) -> Self {
        Self::new(name, Kind::Choice { default, options: T::NAMES }).with_option_labels(T::LABELS)
    }
}

impl<T: Choice> Setting<Vec<T>> {
    pub(crate) const fn choices(name: &'static str, default: &'static [&'static str]) -> Self {
        Self::new(name, Kind::Choices { default, options: T::NAMES }).with_option_labels(T::LABELS)
    }
}
