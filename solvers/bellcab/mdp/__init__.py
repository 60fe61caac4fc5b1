"""A Markov decision process as arrays, with its policies, its backup and its graph."""
