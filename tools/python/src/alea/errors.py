class InputError(ValueError):
    """A file or an argument is at fault. The message names the cause."""
