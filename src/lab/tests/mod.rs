mod compatibility;
mod docs;
mod edits;
mod fuzz;
mod presets;
