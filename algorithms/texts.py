"""A column of text that costs no Python object per entry, so that a million ids and titles load at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Flags, Ints, Longs, Rows, offsets_of
from algorithms.compiled import inlined_step, lean_kernel, lean_step
from algorithms.remembered import remembered

Bytes = NDArray[np.uint8]
_LOSSLESS = "utf-8", "surrogatepass"  # JSON can spell half a surrogate pair
_BLOCK = 4_000  # texts that are worked on at a time
_BREAK, _SPACE = ord("\n"), ord(" ")
_NO_BREAK_LEAD, _NO_BREAK_TAIL = "\N{NO-BREAK SPACE}".encode()


@dataclass(frozen=True, eq=False)
class Texts(Sequence[str]):
    """Text `i` is `data[offsets[i]:offsets[i + 1]]`, in UTF-8."""

    offsets: Longs
    data: Bytes

    @classmethod
    def of(cls, texts: Iterable[str]) -> Texts:
        if isinstance(texts, Texts):
            return texts
        remaining, data, sizes = iter(texts), bytearray(), [np.empty(0, np.int64)]
        while block := list(islice(remaining, _BLOCK)):
            joined = "".join(block)
            data += joined.encode(*_LOSSLESS)
            encoded = block if joined.isascii() else [text.encode("utf-8", "surrogatepass") for text in block]
            sizes.append(np.fromiter(map(len, encoded), np.int64, len(block)))
        return cls(offsets_of(np.concatenate(sizes)), np.frombuffer(data, np.uint8))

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
            block, spans = data.tobytes(), pairwise(offsets.tolist())
            if block.isascii():
                joined = block.decode()
                yield from [joined[start:stop] for start, stop in spans]
            else:
                yield from [block[start:stop].decode("utf-8", "surrogatepass") for start, stop in spans]

    def take(self, rows: NDArray[np.integer]) -> Texts:
        starts = self.offsets[rows]
        offsets = offsets_of(self.offsets[1:][rows] - starts)
        taken = Texts(offsets, np.empty(offsets[-1], np.uint8))
        _gather(self.data, starts, taken.offsets, taken.data)
        return taken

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

    @remembered
    def split(self) -> tuple[Texts, Rows]:
        """The distinct tokens between spaces, in order of first use, and per text its tokens in reading order."""
        spaces = ((data <= _SPACE) | (data == _NO_BREAK_LEAD) for _, data in self._blocks())
        most = len(self) + int(sum(map(np.count_nonzero, spaces)))
        starts, letters = np.zeros(most + 1, np.int64), np.empty_like(self.data)
        ends, tokens = np.zeros(len(self) + 1, np.int64), np.empty(most, np.int32)
        row = count = 0
        while row < len(self):
            # The hash table grows with the distinct tokens, since one for all tokens would outgrow the CPU's caches.
            room = 2 * count + int(self.offsets[row + 1] - self.offsets[row]) + _BLOCK
            slots = Texts(starts[: count + 1], letters)._table(room)
            row, count = _split(self.offsets, self.data, row, count, room, slots, starts, letters, ends, tokens)
        return Texts(starts[: count + 1], letters), Rows(ends, tokens[: ends[-1]])

    @cached_property
    def _slots(self) -> Ints:
        return self._table(len(self))

    def _table(self, room: int) -> Ints:
        """A hash table of positions, which `room` texts would at most half fill."""
        slots = np.full(2 << room.bit_length(), -1, np.int32)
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
def _gather(data: Bytes, starts: Longs, offsets: Longs, gathered: Bytes) -> None:
    for row in range(len(starts)):
        source, target = data[starts[row] :], gathered[offsets[row] : offsets[row + 1]]
        for at in range(len(target)):
            target[at] = source[at]


@lean_kernel
def _split(
    offsets: Longs,
    data: Bytes,
    row: int,
    count: int,
    room: int,
    slots: Ints,
    starts: Longs,
    letters: Bytes,
    ends: Longs,
    tokens: Ints,
) -> tuple[int, int]:
    """From `row` on, while the table has room. Returns the next row, and the count of distinct tokens."""
    while row < len(offsets) - 1 and count + offsets[row + 1] - offsets[row] <= room:
        text, start, filled = data[offsets[row] : offsets[row + 1]], 0, ends[row]
        while start < len(text):
            stop = start
            while stop < len(text) and not _space_at(text, stop):
                stop += 1
            if start < stop:
                slot = _slot_for(slots, starts, letters, text, start, stop)
                if slots[slot] < 0:
                    for at in range(stop - start):
                        letters[starts[count] + at] = text[start + at]
                    slots[slot], starts[count + 1] = count, starts[count] + stop - start
                    count += 1
                tokens[filled] = slots[slot]
                filled += 1
            start = stop + (2 if stop < len(text) and text[stop] == _NO_BREAK_LEAD else 1)
        row += 1
        ends[row] = filled
    return row, count


@inlined_step
def _space_at(text: Bytes, at: int) -> bool:
    return text[at] <= _SPACE or (text[at] == _NO_BREAK_LEAD and text[at + 1] == _NO_BREAK_TAIL)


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
