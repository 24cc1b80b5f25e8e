"""Research beside a consultation: the work closest to a theme or a search, and respondents' EU projects."""
