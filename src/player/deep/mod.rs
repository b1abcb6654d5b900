//! Players whose networks were trained by gradient descent.

mod action_values;
mod appraiser;
mod beam;
mod pictures;
mod position;
mod senses;
mod state_values;
mod surface;

pub use action_values::ActionValues;
pub use appraiser::Appraiser;
pub use beam::Search;
pub use pictures::hidden_layers;
pub use position::{Payoff, Position};
pub use senses::{Sense, Senses};
pub use state_values::StateValues;
