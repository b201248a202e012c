"""One module a claim: what the poster says, the trials that test it, and the criteria."""
