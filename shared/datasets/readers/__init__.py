"""The formats that the dataset toolkit reads. `formats.py` lists them."""
