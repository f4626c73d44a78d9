"""Make out the layout of a wide table: where its header is, and what each column holds."""
