//! How a setting is declared, checked and changed. Sliders, `--set`, validation and the reference
//! page all come from one [`Setting`].

mod category;
mod declaration;
mod slider;
mod value;

pub use category::Category;
pub use declaration::{Declaration, Kind, Range, Setting};
pub use value::{FromValue, Value};

use crate::base::{Result, names};

/// A checked value for each of a list of declarations.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings(Vec<(Declaration, Value)>);

impl Settings {
    /// A setting that is not in the list has its own default.
    pub fn get<T: FromValue>(&self, setting: &Setting<T>) -> T {
        let declared = setting.declared();
        match self.0.iter().find(|(other, _)| other.name == declared.name) {
            Some((_, value)) => T::from_value(value),
            None => T::from_value(&declared.default_value()),
        }
    }
}

impl Settings {
    pub(crate) fn defaults(declarations: Vec<Declaration>) -> Self {
        Self(declarations.into_iter().map(|declared| (declared, declared.default_value())).collect())
    }

    pub(crate) fn find(&self, name: &str) -> Result<&(Declaration, Value)> {
        self.position(name).map(|index| &self.0[index])
    }

    pub(crate) fn has<T>(&self, setting: &Setting<T>) -> bool {
        self.iter().any(|(declared, _)| declared.name == setting.declared().name)
    }

    pub(crate) fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        let index = self.position(name)?;
        let (declared, slot) = &mut self.0[index];
        *slot = declared.check(value)?;
        for index in 0..self.0.len() {
            if let Some(condition) = self.0[index].0.live_if {
                self.0[index].0.live = (condition.0)(self);
            }
        }
        Ok(())
    }

    /// Takes the value of each setting that `other` has too.
    pub(crate) fn adopt(&mut self, other: &Self) {
        for (declared, slot) in &mut self.0 {
            other
                .iter()
                .filter(|(theirs, _)| theirs.name == declared.name)
                .for_each(|(_, value)| *slot = value.clone());
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(Declaration, Value)> {
        self.0.iter()
    }

    /// Whether a setting has any effect, given the values of the others.
    pub(crate) fn applies(&self, declared: &Declaration) -> bool {
        (declared.condition.0)(self)
    }

    fn position(&self, name: &str) -> Result<usize> {
        names::position("setting", name, self.0.iter().map(|(declared, _)| declared.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::choices! {
        enum Side as "side" {
            Left = "left",
            FarRight = "far-right",
        }
    }

    const RATE: Setting<f64> = Setting::share("rate", 0.05);
    const SIZE: Setting<u64> = Setting::count("size", 200, 2, 100_000);
    const SIDE: Setting<Side> = Setting::choice("side", "left");
    const LAYERS: Setting<Vec<usize>> = Setting::sizes("layers", &[4], 64);

    fn typed(name: &str, text: &str) -> Result<Settings> {
        let mut settings =
            Settings::defaults(vec![RATE.declared(), SIZE.declared(), SIDE.declared(), LAYERS.declared()]);
        let value = settings.find(name)?.0.parse(text)?;
        settings.set(name, &value).map(|()| settings)
    }

    #[test]
    fn values_are_read_as_people_type_them() {
        assert_eq!(typed("rate", "10 %").unwrap().get(&RATE), 0.1);
        assert_eq!(typed("rate", "1").unwrap().get(&RATE), 1.0);
        assert_eq!(typed("SIZE", "1e3").unwrap().get(&SIZE), 1000);
        assert_eq!(typed("size", "10,000").unwrap().get(&SIZE), 10_000);
        assert_eq!(typed("side", "Far_Right").unwrap().get(&SIDE), Side::FarRight);
        assert_eq!(typed("layers", "[8, 3]").unwrap().get(&LAYERS), [8, 3]);
        assert!(typed("layers", "").unwrap().get(&LAYERS).is_empty());
    }

    #[test]
    fn a_wrong_value_names_the_setting_and_its_range() {
        for text in ["1", "100001", "2.5", "many", "NaN", "2,5"] {
            let message = typed("size", text).unwrap_err().to_string();
            assert!(message.contains("size") && message.contains("2 to 100,000"), "{message}");
        }
        assert!(typed("rate", "0,100").is_err(), "a decimal comma is not a separator");
    }

    #[test]
    fn a_number_that_can_be_read_two_ways_is_refused() {
        const WEIGHT: Setting<f64> = Setting::number("weight", 0.0, 0.0, 1e6);
        assert!(WEIGHT.declared().parse("1,500").is_err());
        assert!(typed("size", "2.000").is_err());
        assert!(typed("layers", "1,024").is_err());
    }

    #[test]
    fn what_is_shown_reads_back_the_same() {
        const WIDE: Setting<Vec<usize>> = Setting::sizes("wide", &[1024, 1000], 4096);
        const WEIGHT: Setting<f64> = Setting::number("weight", 1500.0, 0.0, 1e6);
        const SLIGHT: Setting<f64> = Setting::share("slight", 0.007);
        for declared in [WIDE.declared(), WEIGHT.declared(), SLIGHT.declared(), SIZE.starting_at(20_000.0).declared()] {
            let value = declared.default_value();
            assert_eq!(declared.parse(&declared.show(&value)), Ok(value));
        }
    }
}
