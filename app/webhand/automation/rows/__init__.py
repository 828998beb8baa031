"""An automation run once for every row of a sheet."""
