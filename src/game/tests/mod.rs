mod frames;
mod fumen;
mod play;
mod reach;
mod versus;
