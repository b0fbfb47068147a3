"""Decides whose each parcel is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.lms.download import Parcel
from autograder.lms.names import fold, inert, may_be_same, slug, spellings, words
from autograder.lms.people import People, Person
from autograder.lms.roster import Entry, split_name

_GROUP_WORD = re.compile(r"(groupe?s?|team|equipe|binome|pair)\d*")


@dataclass(frozen=True)
class Credit:
    students: list[str]
    # The other members of the sender's pair, who get the work unless they handed in their own.
    partners: list[str]
    group: str = ""
    rows: Sequence[Entry] = ()


class Roster:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.participants = {entry.participant: entry for entry in entries if entry.participant}
        self.named: dict[str, list[Entry]] = defaultdict(list)
        self.groups: dict[str, list[Entry]] = defaultdict(list)
        self.pairs: dict[str, list[Entry]] = defaultdict(list)
        self._codes: dict[str, Entry] = {}
        for entry in {_identity(entry): entry for entry in entries}.values():
            for spelling in spellings(entry.name):
                self.named[spelling].append(entry)
            for team in {fold(entry.group), fold(entry.pair)} - {""}:
                self.groups[team].append(entry)
            if entry.pair:
                self.pairs[fold(entry.pair)].append(entry)
            self._codes[entry.keys.get("canvas") or entry.keys.get("login", "")] = entry

    def members(self, parcel: Parcel) -> list[Entry]:
        """Those of the group that the parcel is named after. A list may say 3 for Group 3."""
        bare = _GROUP_WORD.sub(lambda found: found[0][len(found[1]) :], fold(parcel.label), count=1)
        return self.groups.get(fold(parcel.label)) or self.groups.get(bare, [])

    def by_number(self, parcel: Parcel) -> Entry | None:
        if parcel.system == "canvas":
            entry = self._codes.get(parcel.number)
            sure = entry and ("canvas" in entry.keys or may_be_same(entry.name, parcel.label))
        else:
            entry = self.participants.get(parcel.number) if parcel.system == "moodle" else None
            sure = entry and may_be_same(entry.name, parcel.label)
        return entry if sure else None

    def is_of_another_assignment(self, parcels: list[Parcel]) -> bool:
        """Whether its participant numbers contradict those of the download."""
        singles = [p for p in parcels if p.system == "moodle" and not self.members(p)]
        agreeing = sum(self.by_number(parcel) is not None for parcel in singles)
        differing = sum(not self.by_number(p) and fold(p.label) in self.named for p in singles)
        return bool(self.participants and singles) and (differing > agreeing or not agreeing)

    def as_class_list(self) -> "Roster":
        plain = (replace(entry, participant="", group="") for entry in self.entries)
        return Roster([e for e in plain if e.keys or len(self.named.get(fold(e.name), [])) == 1])


class Matcher:
    def __init__(
        self, people: People, roster: Roster, assignment: str, parcels: list[Parcel]
    ) -> None:
        self.people, self.roster, self.assignment = people, roster, assignment
        self.notes: list[str] = []
        self._labels = Counter(fold(parcel.label) for parcel in parcels)
        self._students: dict[tuple[object, ...], str] = {}
        self.enrolled: set[str] = set()
        # Sure matches go first, so that a namesake cannot take their place.
        for entry in sorted(roster.entries, key=lambda entry: not people.by_keys(entry.keys)):
            # A nameless row enters only with its work, or each anonymous assignment adds a class.
            if entry.name or entry.keys:
                self._enrol(entry)

    def credit(self, parcel: Parcel, before: list[str]) -> Credit | None:
        """None where nothing is learnt about a parcel that is already credited."""
        members, entry = self.roster.members(parcel), self.roster.by_number(parcel)
        if members and (parcel.system == "canvas" or not entry or not entry.name):
            return Credit(list(map(self._enrol, members)), [], fold(parcel.label), members)
        if entry := entry or self._by_name(parcel):
            student = self._enrol(entry)
            if parcel.system == "canvas" and fold(parcel.label) not in spellings(entry.name) | {""}:
                if len(before) > 1:
                    return None
                self.notes.append(
                    f"{student}: the download calls this work {parcel.label!r}. If it is a group, "
                    "import again with a roster that has a Group column."
                )
            self.people.assign(student, self._keys(parcel))
            partners = [self._enrol(other) for other in self.roster.pairs.get(fold(entry.pair), [])]
            # Up to Moodle 4.0, each member has a copy named "Group A-Ada Exemple".
            shared = entry.group and fold(parcel.label).startswith(fold(entry.group + entry.name))
            return Credit([student], partners, fold(entry.group if shared else entry.pair), [entry])
        revealed = parcel.label and before and not self.people.all.get(before[0], Person()).name
        if before and not revealed:
            self._note_unlisted(parcel, before[0])
            return None
        student = self._without_roster(parcel)
        self._note_unlisted(parcel, student)
        return Credit([student], [])

    def _by_name(self, parcel: Parcel) -> Entry | None:
        found = self.roster.named.get(fold(parcel.label), [])
        if len(found) != 1 or self._labels[fold(parcel.label)] > 1 or found[0].participant:
            return None
        return found[0] if self.people.fits(self._enrol(found[0]), self._keys(parcel)) else None

    def _enrol(self, entry: Entry) -> str:
        if student := self._students.get(_identity(entry)):
            return student
        people, kind = self.people, f"moodle/{self.assignment}"
        number = {kind: entry.participant} if entry.participant else {}
        unique = len(self.roster.named.get(fold(entry.name), [])) == 1
        earlier = people.owner(kind, entry.participant)
        if earlier and entry.name:
            name = people.all[earlier].name
            earlier = earlier if name and may_be_same(name, entry.name) else None
        namesake = people.by_name(entry.name, entry.keys) if unique else None
        student = people.by_keys(entry.keys) or next(
            (
                s
                for s in (earlier, namesake)
                if s and s not in self.enrolled and people.fits(s, entry.keys)
            ),
            None,
        )
        if student is None:
            stem = slug(entry.name) or ("student" if entry.name else "participant")
            code = entry.participant or entry.keys.get("canvas") or entry.keys.get("number", "")
            wishes = [entry.keys.get("login", ""), slug(entry.name) if unique else ""]
            wishes += [entry.keys.get("email", ""), f"{stem}-{slug(code)}".strip("-")]
            student = people.add(wishes, Person(provisional=True))
        if entry.name or entry.keys:
            people.all[student].provisional = False
        if entry.name:
            people.rename(student, entry.first, entry.last)
        people.assign(student, entry.keys | number)
        self._students[_identity(entry)] = student
        self.enrolled.add(student)
        return student

    def _without_roster(self, parcel: Parcel) -> str:
        people, keys, label = self.people, self._keys(parcel), inert(parcel.label)
        student = people.owner(*next(iter(keys.items())))
        if student and label and parcel.system == "moodle":
            name = people.all[student].name
            student = student if name and may_be_same(name, label) else None
        unique = self._labels[fold(label)] == 1
        if student is None and unique and fold(label) not in self.roster.named:
            student = people.by_name(label, keys)
        if student is None:
            stem = slug(label) or ("student" if label else "participant")
            namesakes = label and (people.named(label) or not unique)
            plain = slug(label) if parcel.system == "moodle" and not namesakes else ""
            person = Person(*split_name(label), provisional=True)
            student = people.add([plain, f"{stem}-{parcel.number}".strip("-")], person)
            if namesakes and parcel.system == "moodle" and not self.roster.entries:
                self.notes.append(
                    f"{student}: several students are called {label}. Import again with "
                    "--roster and this assignment's worksheet to tell them apart for good."
                )
        people.assign(student, keys)
        return student

    def _keys(self, parcel: Parcel) -> dict[str, str]:
        if parcel.system == "canvas":
            return {"canvas": parcel.number}
        kind = "group" if _looks_like_group(parcel) else parcel.system
        return {f"{kind}/{self.assignment}": parcel.number}

    def _note_unlisted(self, parcel: Parcel, student: str) -> None:
        if not self.people.all.get(student, Person()).provisional:
            return
        if _looks_like_group(parcel):
            self.notes.append(
                f"{student}: this seems to be a group. To credit its members, import again with a "
                "--roster that has a Group column."
            )
        elif fold(parcel.label) in self.roster.named:
            self.notes.append(
                f"{student}: the roster does not say which {inert(parcel.label)} this is. Import "
                "again with the LMS's own worksheet or gradebook as --roster."
            )
        elif self.roster.entries:
            self.notes.append(f"{student}: not in the roster. The work is imported under this id.")


def _looks_like_group(parcel: Parcel) -> bool:
    return not parcel.number or any(map(_GROUP_WORD.fullmatch, words(parcel.label)[:1]))


def _identity(entry: Entry) -> tuple[object, ...]:
    return (fold(entry.name), entry.participant, *sorted(entry.keys.items()))
