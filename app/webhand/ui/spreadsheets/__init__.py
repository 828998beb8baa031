"""Running an automation for every row of a sheet."""
