"""Past runs: the list, one run, and its screenshots."""
