"""The one exception whose message is meant for users."""

from .language import translate


class UserError(Exception):
    """A problem that the user can act on.

    Write it as `UserError("{file} is empty.", file=name)`. It is translated when it is shown,
    because the thread or process that raises it may not know the reader's language.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return translate(self.template).format(**self.values)
