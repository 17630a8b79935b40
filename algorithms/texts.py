"""A column of text that costs no Python object per entry, so that a million ids and titles load at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Flags, Ints, Longs, Rows, offsets_of
from algorithms.compiled import lean_kernel, lean_step

Bytes = NDArray[np.uint8]
_LOSSLESS = "utf-8", "surrogatepass"  # JSON can spell half a surrogate pair
_BLOCK = 50_000  # texts that are worked on at a time
_BREAK, _SPACE = ord("\n"), ord(" ")


@dataclass(frozen=True, eq=False)
class Texts(Sequence[str]):
    """Text `i` is `data[offsets[i]:offsets[i + 1]]`, in UTF-8."""

    offsets: Longs
    data: Bytes

    @classmethod
    def of(cls, texts: Iterable[str]) -> Texts:
        if isinstance(texts, Texts):
            return texts
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(offsets_of(sizes), np.frombuffer(bytearray().join(encoded), np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        found = range(len(self))[index]
        if isinstance(found, range):
            run = Texts(self.offsets[found.start : found.stop + 1], self.data)
            return list(run) if found and found.step == 1 else [self[position] for position in found]
        return str(self.data.data[self.offsets[found] : self.offsets[found + 1]], *_LOSSLESS)

    def __iter__(self) -> Iterator[str]:
        for offsets, data in self._blocks():
            block = data.tobytes()
            yield from [
                block[start:stop].decode("utf-8", "surrogatepass") for start, stop in pairwise(offsets.tolist())
            ]

    def positions(self, wanted: Iterable[str]) -> Ints:
        """Where each of these texts is, or -1. The last of equal entries counts."""
        wanted = Texts.of(wanted)
        found = np.empty(len(wanted), np.int32)
        _look_up(self._slots, self.offsets, self.data, wanted.offsets, wanted.data, found)
        return found

    def containing(self, word: str) -> Flags:
        """Per text, whether it contains a word, in any case."""
        ends, lines = self._folded
        needle = np.frombuffer(bytearray(word.casefold().encode(*_LOSSLESS)), np.uint8)
        found = np.zeros(len(self), bool)
        _flag_lines(ends, lines, needle, found)
        return found

    def split(self) -> tuple[Texts, Rows]:
        """The distinct tokens between spaces, in order of first use, and per text its tokens in reading order."""
        data = np.frombuffer(bytearray(self.data.data).replace("\N{NO-BREAK SPACE}".encode(), b"  "), np.uint8)
        most = int(np.count_nonzero(data <= _SPACE)) + len(self)
        slots = np.full(2 << most.bit_length(), -1, np.int32)
        starts, letters = np.zeros(most + 1, np.int64), np.empty_like(data)
        ends, tokens = np.zeros(len(self) + 1, np.int64), np.empty(most, np.int32)
        count = _split(self.offsets, data, slots, starts, letters, ends, tokens)
        return Texts(starts[: count + 1], letters), Rows(ends, tokens[: ends[-1]])

    @cached_property
    def _slots(self) -> Ints:
        """A hash table of positions, at most half full."""
        slots = np.full(2 << len(self).bit_length(), -1, np.int32)
        _fill(slots, self.offsets, self.data)
        return slots

    @cached_property
    def _folded(self) -> tuple[Longs, Bytes]:
        """The texts as case-folded lines, and where each ends. Folding can change a text's length."""
        folded = bytearray()
        for offsets, data in self._blocks():
            lines = np.insert(np.frombuffer(data.tobytes().replace(b"\n", b" "), np.uint8), offsets[1:], _BREAK)
            folded += str(lines.data, *_LOSSLESS).casefold().encode(*_LOSSLESS)
        lines = np.frombuffer(folded, np.uint8)
        return np.flatnonzero(lines == _BREAK), lines

    def _blocks(self) -> Iterator[tuple[Longs, Bytes]]:
        for first in range(0, len(self), _BLOCK):
            offsets = self.offsets[first : first + _BLOCK + 1]
            yield offsets - offsets[0], self.data[offsets[0] : offsets[-1]]


@lean_step
def _slot_for(slots: Ints, offsets: Longs, data: Bytes, text: Bytes, start: int, stop: int) -> int:
    """The slot that holds `text[start:stop]`, or the free one that would. The hash is FNV-1a."""
    code = np.uint64(0xCBF29CE484222325)
    for at in range(start, stop):
        code = (code ^ text[at]) * np.uint64(0x100000001B3)
    slot = np.int64(code ^ (code >> np.uint64(32))) & (len(slots) - 1)
    while slots[slot] >= 0:
        here, at = offsets[slots[slot]], start
        if offsets[slots[slot] + 1] - here == stop - start:
            while at < stop and data[here + at - start] == text[at]:
                at += 1
            if at == stop:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return slot  # type: ignore[return-value]


@lean_kernel
def _fill(slots: Ints, offsets: Longs, data: Bytes) -> None:
    for row in range(len(offsets) - 1):
        slots[_slot_for(slots, offsets, data, data, offsets[row], offsets[row + 1])] = row


@lean_kernel
def _look_up(slots: Ints, offsets: Longs, data: Bytes, starts: Longs, wanted: Bytes, found: Ints) -> None:
    for row in range(len(found)):
        found[row] = slots[_slot_for(slots, offsets, data, wanted, starts[row], starts[row + 1])]


@lean_kernel
def _split(offsets: Longs, data: Bytes, slots: Ints, starts: Longs, letters: Bytes, ends: Longs, tokens: Ints) -> int:
    count = filled = 0
    for row in range(len(offsets) - 1):
        start = offsets[row]
        for stop in range(start, offsets[row + 1] + 1):
            if stop < offsets[row + 1] and data[stop] > _SPACE:
                continue
            if start < stop:
                slot = _slot_for(slots, starts, letters, data, start, stop)
                if slots[slot] < 0:
                    for at in range(stop - start):
                        letters[starts[count] + at] = data[start + at]
                    slots[slot], starts[count + 1] = count, starts[count] + stop - start
                    count += 1
                tokens[filled] = slots[slot]
                filled += 1
            start = stop + 1
        ends[row + 1] = filled
    return count


@lean_kernel
def _flag_lines(ends: Longs, lines: Bytes, needle: Bytes, found: Flags) -> None:
    start = 0
    for line in range(len(ends)):
        for at in range(start, ends[line] - len(needle) + 1):
            same = 0
            while same < len(needle) and lines[at + same] == needle[same]:
                same += 1
            if same == len(needle):
                found[line] = True
                break
        start = ends[line] + 1
