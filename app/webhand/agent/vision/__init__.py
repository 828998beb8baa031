"""Vision mode: finding what an instruction means on a picture of the page."""
