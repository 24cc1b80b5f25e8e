"""The files that respondents uploaded."""
