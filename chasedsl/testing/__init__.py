"""Scripts as regression tests, for `chase test` and for pytest."""
