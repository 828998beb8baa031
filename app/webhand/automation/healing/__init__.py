"""Finding a target again on a page that has changed, or deciding that it is gone."""
