"""From text to facts, with a fitted model."""
