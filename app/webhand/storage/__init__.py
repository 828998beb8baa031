"""What webhand keeps on disk."""
