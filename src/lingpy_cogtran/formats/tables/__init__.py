"""Read wordlists, wide tables and the tables of the SIGTYP shared task."""
