"""Fine-tuning on one family, and pretraining on many."""
