"""Finding the file that a response names, and never another respondent's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

EXTENSION = re.compile(r"(\.(pdf|docx?|odt|rtf|txt|xlsx?|ods|pptx?|odp|zip|jpe?g|png))+$", re.I)
# "2020-report.pdf" does not belong to response 2020.
SHORT_NUMBER = re.compile(r"\d{1,4}")


def stem(name: str) -> str:
    """Portals change a name's case, punctuation and extension."""
    return re.sub(r"[\W_]", "", EXTENSION.sub("", name).casefold())


class Supply:
    """`paths` are relative to the attachments folder. `named` has every response's id with the names that it gives."""

    def __init__(self, paths: Iterable[str], named: Iterable[tuple[str, Sequence[str]]]) -> None:
        self.wanted: Counter[str] = Counter()
        owners: dict[str, str] = {}
        for feedback_id, names in named:
            self.wanted.update(map(stem, names))
            # Have Your Say's pages and files put an F before the id that its API gives.
            owners |= {feedback_id.casefold(): feedback_id, f"f{feedback_id}".casefold(): feedback_id}
        self.owned: dict[str, dict[str, str]] = defaultdict(dict)
        self.unowned: dict[str, list[str]] = defaultdict(list)
        self.unused = set(paths)
        for path in sorted(self.unused):
            *folders, name = PurePosixPath(path).parts
            label, rest = next(((part, name) for part in folders if part.casefold() in owners), None) or _label(
                name, owners
            )
            if label:
                self.owned[owners[label.casefold()]][path] = stem(rest)
            if not label or (SHORT_NUMBER.fullmatch(label) and label not in folders):
                self.unowned[stem(name)].append(path)
        # A short number in front counts as an id only if the rest of the name bears it out, or nothing follows it.
        self.doubtful = {path for paths in self.unowned.values() for path in paths}

    def find(self, feedback_id: str, names: Sequence[str]) -> list[str | None]:
        own = dict(self.owned.get(feedback_id, {}))
        found: list[str | None] = []
        for name in names:
            path = next((path for path, rest in own.items() if rest == stem(name)), None) or self._by_name(name)
            own.pop(path or "", None)
            found.append(path)
        spare = [path for path, rest in own.items() if path not in self.doubtful or not rest]
        found = [path or (spare.pop(0) if spare else None) for path in found]
        self.unused -= set(found)
        return found

    def is_ambiguous(self, name: str) -> bool:
        return bool(self.unowned.get(stem(name))) and not self._by_name(name)

    def _by_name(self, name: str) -> str | None:
        paths = self.unowned.get(stem(name), [])
        if len(paths) > 1:
            paths = [path for path in paths if PurePosixPath(path).name == name]
        return paths[0] if len(paths) == 1 and self.wanted[stem(name)] == 1 else None


def _label(name: str, owners: dict[str, str]) -> tuple[str, str]:
    """The longest id that a file's name starts with, and the rest of the name."""
    ends = [found.start() for found in re.finditer(r"[\W_]|$", name)]
    end = next((end for end in reversed(ends) if name[:end].casefold() in owners), 0)
    return name[:end], name[end:]
