//! Players whose networks were trained by gradient descent.

mod action_values;
mod diagrams;
mod encoder;
mod evaluator;
mod observation;
mod state_values;
mod surface;

pub use action_values::ActionValues;
pub use diagrams::hidden_layers;
pub use encoder::{InputGroup, StateEncoder};
pub use evaluator::ValueEvaluator;
pub use observation::Observation;
pub use state_values::StateValues;
pub use surface::{bits, slot_cells};
