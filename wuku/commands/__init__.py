"""The `wuku` program."""
