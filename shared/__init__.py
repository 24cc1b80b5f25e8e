"""All of Hemicycle's logic."""
