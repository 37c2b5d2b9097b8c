"""Turn notebooks into HTML pages that stand alone."""
