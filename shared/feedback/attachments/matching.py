"""Finding the file that a response names, and never another respondent's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from shared.hashing import digest

EXTENSION = re.compile(r"(\.(pdf|docx?|odt|rtf|txt|xlsx?|ods|pptx?|odp|zip|jpe?g|png))+$", re.I)
# "2020-report.pdf" does not belong to response 2020.
SHORT_NUMBER = re.compile(r"F?\d{1,4}")


def name_key(name: str) -> str:
    """The same for names that differ as portals make them differ: in case, punctuation, extension or address."""
    if re.match("https?://", name):
        name = unquote(name.partition("?")[0].rpartition("/")[2])
    plain = re.sub(r"[\W_]", "", EXTENSION.sub("", name).casefold())
    return digest(plain, size=6) if plain else ""


class Supply:
    """`paths` are relative to the attachments folder. `claims` has every known response's id with its `name_key`s.

    Where the evidence conflicts, a file goes to nobody.
    """

    def __init__(self, paths: Iterable[str], claims: Iterable[tuple[str, Sequence[str]]]) -> None:
        self.claimants: dict[str, set[str]] = defaultdict(set)
        owners: dict[str, str] = {}
        for feedback_id, names in claims:
            for name in names:
                self.claimants[name].add(feedback_id)
            owners[feedback_id] = feedback_id
            # Have Your Say's pages and files put an F before the id that its API gives.
            owners.setdefault(f"F{feedback_id}", feedback_id)
        patterns = {_pattern(label) for label in owners}
        self.owned: dict[str, dict[str, str]] = defaultdict(dict)
        self.by_name: dict[str, list[str]] = defaultdict(list)
        self.doubtful: set[str] = set()
        self.unused = set(paths)
        for path in sorted(self.unused):
            *folders, name = PurePosixPath(path).parts
            label, rest = _label(name, owners)
            folder = next((part for part in reversed(folders) if part in owners), "")
            if folder and (not label or SHORT_NUMBER.fullmatch(label)):
                label, rest = folder, name
            elif label and name_key(rest) and SHORT_NUMBER.fullmatch(label):
                self.doubtful.add(path)
            if label:
                self.owned[owners[label]][path] = name_key(rest)
            # A folder that is named like an id is someone's, even if that response is not known.
            if not any(part in owners or _pattern(part) in patterns for part in folders):
                self.by_name[name_key(name)].append(path)

    def find(self, feedback_id: str, names: Sequence[str]) -> list[str | None]:
        own = dict(self.owned.get(feedback_id, {}))
        found: list[str | None] = []
        for name in map(name_key, names):
            path = next((path for path, rest in own.items() if name and rest == name), None) or self._only(name)
            own.pop(path or "", None)
            found.append(path)
        spare = [path for path in own if self._is_spare(path, feedback_id)]
        if len(spare) <= found.count(None):
            found = [path or (spare.pop(0) if spare else None) for path in found]
        self.unused -= set(found)
        return found

    def is_ambiguous(self, name: str) -> bool:
        return bool(self.by_name.get(name_key(name))) and not self._only(name_key(name))

    def _only(self, name: str) -> str | None:
        paths = self.by_name.get(name, [])
        return paths[0] if name and len(paths) == 1 and len(self.claimants[name]) == 1 else None

    def _is_spare(self, path: str, feedback_id: str) -> bool:
        """Whether a file under a response's id can stand for a name that it does not bear."""
        name = PurePosixPath(path).name
        claimed_by_another = self.claimants.get(name_key(name), set()) - {feedback_id}
        return (
            path not in self.doubtful and not claimed_by_another and ("." not in name or bool(EXTENSION.search(name)))
        )


def _pattern(label: str) -> str:
    return re.sub(r"\d+", "0", label)


def _label(name: str, owners: dict[str, str]) -> tuple[str, str]:
    """The longest id that a file's name starts with, and the rest of the name."""
    ends = [found.start() for found in re.finditer(r"[\W_]|$", name)]
    end = next((end for end in reversed(ends) if name[:end] in owners), 0)
    return name[:end], name[end:]
