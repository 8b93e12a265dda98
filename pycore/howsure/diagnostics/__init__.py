"""What a fit says about annotators, the codebook and itself."""
