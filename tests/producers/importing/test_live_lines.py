import io

import pytest

from producers.importing.live_lines import live_lines
from schemas.errors import InputError

TEXT = "今天上午的天气真是不错"


class Pipe(io.BytesIO):
    """Gives a byte at a time, after the `first` few."""

    first = 1

    def read1(self, size=-1):
        return self.read(1 if self.tell() else self.first)


@pytest.mark.parametrize("stream", [io.BytesIO, Pipe])
@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_any_amount_of_ascii_may_come_first(stream, encoding):
    lines = ["a" * 99] * 400 + [TEXT, "", TEXT]
    assert list(live_lines(stream("\r\n".join(lines).encode(encoding)), None, 99)) == lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"])
def test_a_pipe_may_break_within_a_character(encoding):
    lines = [f"{TEXT}😊", "", TEXT]
    pipe = Pipe("\n".join(lines).encode(encoding))
    pipe.first = len(f"{lines[0]}\n".encode(encoding))
    assert list(live_lines(pipe, None, 99)) == lines


def test_a_line_may_be_longer_than_the_sample():
    assert list(live_lines(io.BytesIO(TEXT.encode() * 5000), None, 10**6)) == [TEXT * 5000]


def test_a_line_in_another_encoding_is_named_after_those_before_it():
    lines = live_lines(Pipe(f"{TEXT}\n".encode() + f"{TEXT}\n".encode("gbk")), None, 99)
    assert next(lines) == TEXT
    with pytest.raises(InputError, match="Line 2 is damaged, or in another encoding"):
        next(lines)
