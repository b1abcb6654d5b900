//! Networks. They know nothing of Tetris, or of how they are shown.

pub mod deep;
pub mod packed;
mod perceptron;
mod reshape;
pub mod sparse;
pub mod topology;

pub use perceptron::{Activation, Perceptron, Signal, Wide};
pub use sparse::Sigmoid;
