from decimal import Decimal


def transform(row):
    return row | {"name": row["name"].title(), "elevation": Decimal(row["elevation"]) / 10}
