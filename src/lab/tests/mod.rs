mod compatibility;
mod discoveries;
mod docs;
mod edits;
mod everywhere;
mod fuzz;
mod presets;
mod worlds;
