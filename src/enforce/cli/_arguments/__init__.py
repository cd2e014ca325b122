"""Each command's help and arguments. They load quickly, and the command only when it runs."""
