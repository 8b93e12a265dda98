"""The steps that all formats share, from answers to studies. `build` is the way in."""
