"""From paths to the bytes of each log, in bounded memory."""
