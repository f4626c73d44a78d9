"""What all the networks share: the trainer, devices, cores, model files and the pretraining loop."""
