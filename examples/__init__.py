"""The example files. They are installed as `wuku_examples`, from which `wuku examples` copies them."""
