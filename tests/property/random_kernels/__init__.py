"""Generates random kernels, runs them on a device and compares the results with the host's. See __main__.py."""
