//! Reading from a source, gently: who may connect, how fast, and the few questions that planners ask.

mod gate;
mod session;

pub use gate::Gate;
pub use session::Session;
