"""The default method: a pretrained MSA Transformer that reads the correspondences of a family."""
