"""A module for each folder of cpp/src/simulator/fronts, with the same name. Each defines `API`."""
