"""The text of PDFs and office documents."""
