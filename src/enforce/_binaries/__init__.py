"""Reading which GPU code a file holds, and judging whether a card can run it."""
