"""Typed values, for aligning infoboxes to text and for normalising what is extracted. All take folded text."""
