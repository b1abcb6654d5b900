//! Networks that learn by gradient descent: pooled convolutions over a binary picture and sparse
//! inputs beside them, then dense ReLU layers and a linear output.

mod adam;
mod batch;
mod convolution;
mod gradient;
mod kernels;
mod layout;
mod network;
mod quantised;
mod tensors;

pub use adam::Adam;
pub use batch::Batch;
pub use gradient::{Gradient, Target};
pub use layout::{Convolution, Layout};
pub use network::{Network, Pass};
pub use quantised::{Quantised, Signals};
