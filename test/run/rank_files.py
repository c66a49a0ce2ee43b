"""Reads a record as doc/record-format.md describes it, without the command's own reader.

The ids, names and types of the tables and columns come from that document.
"""

import ctypes
import io
import json
import re
import struct
from collections import defaultdict
from pathlib import Path

DOCUMENT = (Path(__file__).parents[2] / "doc" / "record-format.md").read_text()
MAGIC = b"\x89MPITREC"
HEADER = struct.Struct("<8xQIHHQQ")
STATES = ["running", "finished", "aborted", "exited"]

xxh64 = ctypes.CDLL("libxxhash.so.0").XXH64
xxh64.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
xxh64.restype = ctypes.c_uint64


def parse_columns(text):
    text = text.replace("the interval columns", re.search("interval columns are .*", DOCUMENT)[0])
    return {int(id): (name, mark) for id, name, mark in re.findall(r"(\d+) `(\w+)(\W*)`", text)}


TABLES = {int(id): (name, parse_columns(columns))
          for id, name, columns in re.findall(r"^\| (\d+) \| `(\w+)` \|(.*)", DOCUMENT, re.M)}


class Decoder(io.BytesIO):
    def read_varint(self):
        (byte,) = self.read(1)
        return byte if byte < 128 else byte - 128 + (self.read_varint() << 7)

    def read_block(self):
        return self.read(self.read_varint())

    def read_blocks_by_id(self):
        while self.tell() < len(self.getbuffer()):
            yield self.read_varint(), Decoder(self.read_block())

    def read_integers(self, count):
        base, width = self.read_varint(), self.read_varint()
        step = self.read_varint() if width else 0
        bits = int.from_bytes(self.read((count * width + 7) // 8), "little")
        return [base + step * (bits >> i * width & (1 << width) - 1) for i in range(count)]

    def read_numbers(self, count):
        return [[word, -word, word / 1e9, *struct.unpack("d", struct.pack("Q", word))][kind]
                for kind, word in zip(self.read_integers(count), self.read_integers(count))]

    def read_strings(self, count):
        strings = [b""]
        for _ in range(count):
            strings.append(strings[-1][:self.read(1)[0]] + self.read_block())
        return strings[1:]

    def read_array(self):
        count = self.read_varint()
        indices = [position + gap for position, gap in enumerate(self.read_integers(count))]
        return dict(zip(indices, self.read_numbers(count)))

    def read_column(self, mark, count):
        if mark == "$":
            return [text.decode(errors="replace") for text in self.read_strings(count)]
        if mark == "[]":
            return [Decoder(data).read_array() if data else {} for data in self.read_strings(count)]
        return self.read_numbers(count)


class Tables:
    """tables["site"] is the list of that table's rows, without members that are 0 or empty."""

    def __init__(self, path):
        self.path = Path(path)
        self.rows = defaultdict(list)

    def __getitem__(self, table):
        return self.rows[table]


class Snapshot(Tables):
    """`head` is its row of the table "rank"."""

    def __init__(self, path, payload):
        super().__init__(path)
        self.size = len(payload)
        for table_id, table in Decoder(payload).read_blocks_by_id():
            table_name, columns = TABLES[table_id]
            rows = self.rows[table_name] = [{} for _ in range(table.read_varint())]
            for column_id, column in table.read_blocks_by_id():
                name, mark = columns[column_id]
                for row, value in zip(rows, column.read_column(mark, len(rows))):
                    if value:
                        row[name] = value
        (self.head,) = self["rank"]
        self.head["state"] = STATES[self.head.get("state", 0)]
        for comm in self["comm"]:
            comm["values"] = {self["comm_variable"][row]["text"]: value
                              for row, value in comm.get("values", {}).items()}

    def find_row(self, table, name):
        return next((row for row in self[table] if row["name"] == name), {})

    def value(self, name):
        return (self.find_row("values", name) or self.find_row("texts", name)).get("value", 0)

    def array(self, name):
        return self.find_row("array", name).get("elements", {})

    def get_total(self, table, column):
        return sum(row.get(column, 0) for row in self[table])


def read_host_file(path):
    data, payloads = path.read_bytes(), {}
    for start in (match.start() for match in re.finditer(MAGIC, data[:-32])):
        checksum, size, version, kind, writer, sequence = HEADER.unpack_from(data, start)
        checked = data[start + 16:start + 40 + size]
        if (version, kind, checksum) == (2, 1, xxh64(checked, len(checked), 0)):
            payloads[writer] = max(payloads.get(writer, (0, b"")), (sequence, checked[24:]))
    return [Snapshot(path, payload) for _, payload in payloads.values()]


def run_file(record):
    tables = Tables(Path(record) / "run.jsonl")
    lines = [json.loads(line) for line in tables.path.read_text().splitlines()]
    assert lines[-1] == {"type": "end"}
    tables.head = lines[0]
    for line in lines:
        tables[line["type"]].append(line)
    return tables


def jobs(record):
    """A list of snapshots by rank for each job directory, in the order in which they started."""
    found = [sorted((rank for path in job.glob("host-*.mpit") for rank in read_host_file(path)),
                    key=lambda snapshot: snapshot.head.get("rank", 0))
             for job in Path(record).glob("job-*")]
    return sorted(filter(None, found), key=lambda snapshots: snapshots[0].head["started"])


def ranks(record):
    (only_job,) = jobs(record)
    return only_job
