"""The functions that exported scripts are given. Each script carries a copy of only those that it calls."""
