"""Language, embeddings, themes and novelty: plain functions, no storage."""
