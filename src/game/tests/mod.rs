mod play;
mod reach;
