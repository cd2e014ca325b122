"""Learning what the job prints, without changing where it goes."""
