"""Teaching a small model to give the scores of a fitted one."""
