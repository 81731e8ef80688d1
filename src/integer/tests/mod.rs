mod matrices;
mod polynomials;
mod systems;
