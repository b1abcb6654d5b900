//! Rising garbage as live settings. These start at the rules' values, and override them.

use crate::{
    base::Result,
    game::{Garbage, Rules},
    settings::{Category, Declaration, Setting, Settings, Value},
};

const RATE: Setting<f64> = Setting::number("garbage_rate", 0.0, 0.0, 1.0)
    .slider(0.0, 0.4)
    .live_in(Category::Garbage)
    .titled("Rise of the floor")
    .rate()
    .help("Rows of garbage that rise from the floor for each piece. It starts at the rules' value");
const ACCELERATION: Setting<f64> = Setting::number("garbage_acceleration", 0.0, 0.0, 1.0)
    .slider(0.0, 0.004)
    .live_in(Category::Garbage)
    .titled("Speed-up of the floor")
    .help("How much faster the floor rises with each piece, so that every game ends. It starts at the rules' value");
const HOLE_CHANGE: Setting<f64> = Setting::share("garbage_hole_change", 0.2)
    .live_in(Category::Garbage)
    .titled("Chance that the gap moves")
    .only_if(|settings| settings.get(&RATE) > 0.0 || settings.get(&ACCELERATION) > 0.0)
    .help("The chance that a rising row has its gap in another column than the last. It starts at the rules' value");

pub const SETTINGS: [Declaration; 3] = [RATE.declared(), ACCELERATION.declared(), HOLE_CHANGE.declared()];

/// Gives the settings the garbage of `rules`, if the learner has such settings.
pub fn adopt(settings: &mut Settings, rules: &Rules) -> Result<()> {
    let Garbage { rate, acceleration, hole_change } = rules.garbage;
    for (declared, value) in SETTINGS.iter().zip([rate, acceleration, hole_change]) {
        if settings.find(declared.name).is_ok() {
            settings.set(declared.name, &Value::Number(value))?;
        }
    }
    Ok(())
}

/// The garbage of the settings, if it is not that of `rules`.
pub fn changed(settings: &Settings, rules: &Rules) -> Option<Garbage> {
    let garbage = Garbage {
        rate: settings.get(&RATE),
        acceleration: settings.get(&ACCELERATION),
        hole_change: settings.get(&HOLE_CHANGE),
    };
    (settings.has(&RATE) && garbage != rules.garbage).then_some(garbage)
}

/// The rules, with the garbage of the settings.
pub fn applied(settings: &Settings, rules: &Rules) -> Rules {
    overridden(rules, changed(settings, rules))
}

/// The rules, with this garbage if there is any.
pub(super) fn overridden(rules: &Rules, garbage: Option<Garbage>) -> Rules {
    let edited = garbage.and_then(|garbage| rules.edited(|book| book.garbage = garbage).ok());
    edited.unwrap_or_else(|| rules.clone())
}

/// Refuses garbage that the rules cannot take.
pub fn check(settings: &Settings, rules: &Rules) -> Result<()> {
    let edited = changed(settings, rules).map(|garbage| rules.edited(|book| book.garbage = garbage));
    edited.transpose().map(drop).map_err(|error| error.at("with garbage_rate or garbage_acceleration above 0"))
}
