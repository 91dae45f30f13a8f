"""Where a result came from, what a source went into, and whether the chain holds."""
