class WrongStateError(Exception):
    """The request is well formed, but cannot be met as things stand. The message is fit to show to a parent."""


class BadValueError(Exception):
    """One field holds something that we will not store. The message is fit to show to a parent."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field
