//! Networks that learn by gradient descent: pooled convolutions over a binary picture and sparse
//! inputs beside them, then dense ReLU layers and a linear output.

mod adam;
mod architecture;
mod batch;
mod convolution;
mod gradient;
mod kernels;
mod network;
mod quantised;
mod tensors;

pub use adam::Adam;
pub use architecture::{Architecture, Convolution};
pub use batch::Batch;
pub use gradient::{Gradient, Target};
pub use network::{Network, Pass};
pub use quantised::{OUTPUTS, Quantised, Signals};
