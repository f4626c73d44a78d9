"""Find cognate sets, around those that a linguist has judged."""
