"""The writers: the output folder, tables, wordlists, CLDF and the report."""
