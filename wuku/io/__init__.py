"""File formats, and safe reading and writing of them."""
