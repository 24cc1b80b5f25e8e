"""The report and the exports."""
