"""What the calendar libraries have answered so far.

Loading one takes half as long as a whole capture may, so the engine carries their answers from process to process.
"""

from collections.abc import Callable
from functools import wraps

LIBRARIES = ("holidays", "lunar_python")

answers: dict[str, list[int]] = {}


def remembered(ask: Callable[[int], list[int]]) -> Callable[[int], list[int]]:
    """For a question about one year."""

    @wraps(ask)
    def answer(year: int) -> list[int]:
        if (key := f"{ask.__name__} {year}") not in answers:
            answers[key] = ask(year)
        return answers[key]

    return answer
