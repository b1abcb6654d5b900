mod evolution;
mod risk;
mod tables;
mod value_networks;
