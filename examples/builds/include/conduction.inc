! The share of the difference from its neighbours that a cell takes on in one step.
real, parameter :: rate = 0.2
