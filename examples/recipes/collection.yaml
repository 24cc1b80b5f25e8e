# The template of every recipe in this folder.
collection: examples
rights: Synthetic data, under the project's MIT licence.
tags: [synthetic]
fields:
  country: {description: "ISO 3166-1 alpha-2 code"}
