"""`enforce run`: a job passed through unchanged, and a record of how it failed."""
