"""Markdown tables, printed as their rows are measured."""


def header(*names, text_columns=1):
    print()
    row(*names)
    print("|" + "---|" * text_columns + "--:|" * (len(names) - text_columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
