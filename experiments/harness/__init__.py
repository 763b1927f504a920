"""What all experiments share: inputs, contenders, alternated runs and their records."""
