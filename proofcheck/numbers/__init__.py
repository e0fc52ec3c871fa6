"""Number systems behind one narrow protocol. They know no terms."""
