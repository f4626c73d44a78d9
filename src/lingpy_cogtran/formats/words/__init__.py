"""From the text of a cell to sounds: synonyms and remarks, spellings, and what cannot be read."""
