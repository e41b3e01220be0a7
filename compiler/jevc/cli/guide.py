"""`jevc guide`."""

from jevc.cli.terminal import say


def command() -> None:
    """Print the guide to the language that `draft` gives a model."""
    from jevc.assets import GUIDE

    say(GUIDE.read_text(encoding="utf-8").rstrip())
