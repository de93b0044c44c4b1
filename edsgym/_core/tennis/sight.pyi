FIELDS: dict[str, int]
