//! The terminal console. [`State`] turns inputs into effects, [`render`] turns it into a frame, and the session joins
//! both to the terminal and the engine.

mod glyphs;
mod handover;
mod log;
mod screen;
mod session;
mod signals;
mod state;
mod theme;
mod view;
mod ward;

pub use screen::Screen;
pub use session::run;
pub use state::{Effect, Input, LogLine, Parting, Setting, State};
pub use theme::Theme;
pub use view::render;
