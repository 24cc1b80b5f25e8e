"""How new a text is: `answers` for a consultation's question, `prior` and `lolvelty` for the records of a table."""
