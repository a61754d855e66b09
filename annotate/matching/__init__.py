"""Finding names in normalised text, by their shape and by what the corpus knows."""
