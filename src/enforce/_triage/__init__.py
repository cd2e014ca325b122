"""`enforce triage`: from a pile of logs to the failure that began it all."""
