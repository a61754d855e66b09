"""wuku reads (equipment, attribute, value) facts out of Chinese text."""
