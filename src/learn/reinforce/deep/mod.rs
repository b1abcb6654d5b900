//! Methods that fit a network's values by gradient descent.

mod baseline;
mod dqn;
mod duel_targets;
mod fitted_value;
mod hostile;
mod points;
mod practice;
mod replay_buffer;
mod returns;
mod risk;
mod self_play;
mod settings;
mod training;

pub use dqn::Dqn;
pub use fitted_value::FittedValue;
pub use points::PointsLearner;
pub use risk::RiskLearner;
pub use self_play::SelfPlay;
