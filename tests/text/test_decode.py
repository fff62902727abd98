import pytest

from scar_tools.privacy.extraction import possible_texts
from scar_tools.text.decode import Undecodable, as_saved, decode, decode_lossy, encodable
from scar_tools.text.terminal import one_line, printable


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_both_decoders_honour_a_mark(encoding):
    data = "Café\r\n".encode(encoding)
    assert (decode(data), decode_lossy(data)) == ("Café\n", "Café\r\n")


def test_invalid_bytes_are_refused_replaced_or_kept():
    data = b"a\nCaf\xe9"
    with pytest.raises(Undecodable) as raised:
        decode(data)
    assert raised.value.line == 2
    assert decode_lossy(data) == "a\nCaf\ufffd"
    assert as_saved(data, any_bytes=True).text.encode("utf-8", "surrogateescape") == data


@pytest.mark.parametrize(
    ("term", "encoding"), [("Zorvané", "cp1252"), ("Нордис", "cp1251"), ("Zorvané", "utf-16-le")]
)
def test_a_private_term_survives_an_unknown_encoding(term, encoding):
    assert f"{term}\n" in possible_texts(f"{term}\r\n".encode(encoding))


def test_a_lone_surrogate_is_replaced():
    assert encodable("é\udc80") == "é?"


def test_text_cannot_drive_a_terminal():
    text = "a\x1b[2J\u202eb\udc80\n\t教\u3000训"
    assert printable(text) == "a\\x1b[2J\\u202eb\\udc80\n\t教\u3000训"
    assert printable(text, lines=False) == "a\\x1b[2J\\u202eb\\udc80\\n\\t教\u3000训"
    assert one_line(text) == "a [2J b\\udc80 教 训"
