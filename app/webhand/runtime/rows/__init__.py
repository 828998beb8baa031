"""An automation run for every row: setting it up, entering the rows, and showing them in the window."""
