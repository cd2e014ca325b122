"""From files to records: who wrote each line, when, at what level and in what form."""
