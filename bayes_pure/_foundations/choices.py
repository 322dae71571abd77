"""Help with wording an error about an unknown name."""

from collections.abc import Iterable

from .._core.inputs import brief

MOST_CHOICES_SHOWN = 8


def choices(wrong: object, known: Iterable[object]) -> str:
    """End a message about an unknown name with a guess, or else with the options."""
    from difflib import get_close_matches  # Slow to import, and only mistakes need it.

    names = {brief(name).casefold(): brief(name) for name in known}
    close = get_close_matches(brief(wrong).casefold(), names, n=1, cutoff=0.75)
    if close:
        return f"did you mean {names[close[0]]}?"
    shown = list(names.values())[:MOST_CHOICES_SHOWN]
    if len(names) > len(shown):
        shown.append("...")
    return "choose from " + ", ".join(shown) if shown else "there are none"
