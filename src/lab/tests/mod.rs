mod compatibility;
mod design;
mod discoveries;
mod docs;
mod edits;
mod fuzz;
mod presets;
mod worlds;
