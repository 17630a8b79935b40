"""The names that users give to projects, trees and versions."""

from algorithms.errors import Refused

LONGEST_NAME = 200


def checked_name(name: str, *, optional: bool = False) -> str:
    name = " ".join(name.split())
    if not (name or optional):
        raise Refused("Type a name.")
    if len(name) > LONGEST_NAME or "\0" in name:
        raise Refused(f"A name must be plain text of at most {LONGEST_NAME} characters.")
    return name
