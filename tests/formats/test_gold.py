import pytest

from vws_core import VwsError
from vws_core.formats.gold import parse_gold, read_gold, unlabelled

SENTENCES = ["Học_sinh ( lớp 1 ) học .", "Cảm_ơn #"]
ROW = "{}\t{}\t_\tX\t_\t_\t0\tdep\t_\t_\n"
CONLLU = (
    "# text = Học sinh\n"
    + "".join(ROW.format(*row) for row in enumerate(["Học sinh", "LBKT", "lớp", "1", "RBKT", "học", "."], 1))
    + "\n"
    + "".join(ROW.format(*row) for row in [("1-2", "Cảm ơn#"), (1, "Cảm_ơn"), (2, "#"), ("2.1", "x")])
)
IOB2 = "Học\tB_W\nsinh\tI_W\n(\tO\nlớp\tB_W\n1\tB_W\n)\tO\nhọc\tB_W\n.\tO\n\nCảm\tB_W\nơn\tI_W\n#\tO\n"


@pytest.mark.parametrize("text", ["\n\n".join(SENTENCES), CONLLU, IOB2, IOB2.replace("\t", " ").replace("_W", "-W")])
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n"), str.rstrip])
def test_each_format_gives_the_same_sentences(text, save):
    assert parse_gold(save(text).encode(), "gold") == SENTENCES


@pytest.mark.parametrize(
    ("text", "cause"), [("\n", "no sentences"), (CONLLU + "oops\n", "line 14"), (IOB2 + "oops\n", "line 13")]
)
def test_a_bad_file_is_named(text, cause):
    with pytest.raises(VwsError, match=f"gold.*{cause}"):
        parse_gold(text.encode(), "gold")


def test_only_an_underscore_between_syllables_is_a_label():
    assert unlabelled("học_sinh _ a__b _c") == "học sinh _ a__b _c"


@pytest.mark.parametrize("files", [("ud-vtb/dev.conllu", "ud-vtb/dev.txt"), ("cvws/fold1.iob2", "cvws/fold1.txt")])
def test_the_public_corpora_read_alike_in_both_their_formats(data_dir, files):
    first, second = (read_gold([data_dir / "gold" / file]) for file in files)
    assert first == second
