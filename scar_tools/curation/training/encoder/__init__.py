"""Fine-tuning the encoder. Only `network` and `tuning` need the `train` extra."""
