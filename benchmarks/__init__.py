"""The public benchmarks. Run `python -m benchmarks -h` in the repository's root."""
