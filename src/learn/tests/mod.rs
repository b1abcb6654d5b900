mod evolution;
mod maxout;
mod risk;
mod tables;
mod value_networks;
