//! Buttons, fields and painting, which know nothing of runs or tabs.

pub mod canvas;
pub mod controls;
pub mod style;
pub mod widgets;
