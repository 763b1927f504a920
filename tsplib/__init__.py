"""The catalogue of benchmark instances, and the means to get them. Needs only Python itself."""
