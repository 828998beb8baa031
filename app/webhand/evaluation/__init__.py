"""Benchmarks of the product's accuracy."""
