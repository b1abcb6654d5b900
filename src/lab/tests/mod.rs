mod compatibility;
mod docs;
mod fuzz;
mod presets;
