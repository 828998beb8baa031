"""The Privacy dialog: what webhand keeps, and where it may go."""
