"""What the Snakefile uses to run the stages in parallel, here or on Slurm."""
