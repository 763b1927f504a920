"""The experiments of scripts/reproduce."""
