"""From the ways in which files give cognate judgements to cognate sets."""
