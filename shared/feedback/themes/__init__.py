"""The themes step, the analyst's codebook, and the themes across a consultation."""
