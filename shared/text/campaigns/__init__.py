"""Finding the respondents who sent the same letter or the same closed answers. docs/campaigns.md has the method."""
