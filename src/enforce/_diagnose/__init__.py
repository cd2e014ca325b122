"""From a job's records to its diagnosis: how it ended, then why, and last what to do."""
