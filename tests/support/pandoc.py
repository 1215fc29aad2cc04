"""The releases of pandoc that the tests read, and a text for them to work on."""

#: Each pandoc's GHC, and whether that has the lock. The last two use musl.
PANDOCS = {
    "2.2.2": ("8.4.3", "best_effort"),
    "2.9.2.1": ("8.6.5", "best_effort"),
    "2.19.2": ("8.10.7", "exact"),
    "3.1.3": ("9.2.5", "exact"),
    "3.1.12.3": ("9.6.4", "exact"),
    "3.12.1": ("9.10.3", "exact"),
}
MARKDOWN = "Some *emphasis*, `code` and a [link](target).\n\n" * 600
