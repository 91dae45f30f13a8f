"""The partial-distortion set: priors, plan, audio and labels."""
