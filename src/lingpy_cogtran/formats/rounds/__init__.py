"""What lets a linguist edit an output and run again: the file kept whole, and an earlier run's forms."""
