"""Running schedules while webhand is open, and starting it for them."""
