import unicodedata

import polars as pl
import pyarrow as pa
import pytest

from tests.texts import generated
from vws_core.kernel.state import WINDOW
from vws_core.options import STYLES

# A bar stands where a sentence ends.
SPLIT = """
Ông Nam sống ở TP. Hồ Chí Minh.|PGS.TS. Lê Văn B. nói vậy.
Bà hỏi: "Ai đó?"|Không ai đáp... rồi im.
Điều 5. Phạm vi áp dụng.|1. Giá là 1.000 đồng.|Xem example.com nhé!
Có cam, quýt, v.v.|Tất cả đều ngon.
Có cam, quýt, v.v. đều ngon.
trời mưa.|tôi ở nhà
Nước nóng 80 °C.|Đừng chạm vào.|Trời lạnh 9°C.|Gió to.
Cà rốt giàu vitamin A.|Người già nên ăn.|Anh ấy mang nhóm máu O.|Vợ anh thì không.
Chùa có từ thế kỷ X.|Nhiều người đến thăm.
Hồ sơ đã gửi lên TP.|Sau đó không ai hỏi.
Tôi ở TP. Tuy Hòa, gần Q. Bình Thạnh và TP. Huế nữa.
Ông John F. Kennedy gặp anh Nguyễn V. An hôm qua.
còn hàng không?|cho mình một cái!|cảm ơn
Ôi! đẹp quá.|Yahoo! là một công ty.
Anh ấy bảo "đi đâu?" rồi cười (thật sao?) một mình.
Ông sinh năm 1890 (?) ở Huế.
Xem Fig. 3, pp. 10-12 và Tel. 0281234567.|Tôi ăn no.|5 phút sau thì ngủ.
Nhà ở p. Bến Nghé, q. 1.|NSND. Trà Giang sống gần đó.
mình mới mua đt.|dùng không đc.|chán
Cầu xây năm 1902.[1][2]|Nó rất dài.[cần dẫn nguồn]|Nay đã cũ.²³|Hết.
*Xin chào.*|_Tạm biệt!_|<b>Hết giờ.</b>|Về thôi.
<p>Một câu.</p>|<p>Câu nữa.</p>
Ngon quá! 😍|Mai mua tiếp. :))|Thật đấy.
“Đi thôi!” – Lan giục.|Cả nhà đứng dậy.
"Giá sẽ giảm." - ông Nam nói.
- Ai đấy? - Bà cụ hỏi.|- Cháu đây!|- Vào đi.
Cần có: 1. Đơn xin 2. Ảnh thẻ 3. Hộ chiếu.|Nộp trước thứ hai.
Gồm: a. Sách; b. Vở.
Bảng 2.1. Số liệu năm 2020.|Phụ lục II. Mẫu đơn
Rồi.(1)|Nữa.<sup>2</sup>|~~Cũ.~~|`Mã.`|Kia.†|Hết.
Phương án 1. Gặp GĐ. Lê An.|Gửi STK. 0123 nhé.
## 3. Kết luận
Giá 5 tr.|Ai mua thì gọi.|Xem tr. 15 nhé.
Đi thôi。|Trời tối rồi！|Về chưa？|Ừ.
Hết hàng.|=> Mai có lại.
**Bước 1.** Vo gạo.|Tôi đã đọc chương 2.|Nó rất hay.
""".strip().splitlines()


@pytest.mark.parametrize("marked", SPLIT)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_sentences_end_only_at_real_stops(segmenter, marked, form):
    sentences = unicodedata.normalize(form, marked).split("|")
    assert segmenter.sentences(" ".join(sentences)) == sentences
    assert segmenter.sentences("\r\n\n".join(sentences)) == sentences


def test_a_tab_ends_no_sentence(segmenter):
    assert segmenter.sentences("1.\tMở đầu\tngắn.\tHết\t") == ["1.\tMở đầu\tngắn.", "Hết"]


def test_a_line_longer_than_a_window_splits_as_short_ones_do(segmenter):
    sentences = ['Bà hỏi: "Ai đó?"', "Xem Vol. 2 nhé.[4]", "Ừ."] * (WINDOW // 4)
    assert segmenter.sentences(" ".join(sentences)) == sentences
    endless = "học " * 3 * WINDOW + "xong"
    assert segmenter.sentences(endless) == [endless]


def test_sentences_hold_every_token_once(segmenter):
    for text in generated(5, 1500):
        visible = "".join(segmenter.sentences(text))
        assert [c for c in visible if c.isalnum() or c in ".!?"] == [c for c in text if c.isalnum() or c in ".!?"]


def test_every_form_gives_the_same_sentences(segmenter):
    texts = [text.replace("\ud800", "") for text in generated(6, 500)] + [marked.replace("|", " ") for marked in SPLIT]
    expected = [segmenter.sentences(text) for text in texts]
    assert [[text[start:end] for start, end in segmenter.sentence_spans(text)] for text in texts] == expected
    assert segmenter.sentences_batch(pa.array([*texts, None]), threads=2).to_pylist() == [*expected, None]
    assert segmenter.sentences_batch(pl.Series(texts)).to_list() == expected


@pytest.mark.parametrize("style", STYLES)
def test_a_style_may_be_written_one_sentence_a_line(segmenter, style):
    text = " Học sinh đến sớm. Hòa bình muôn năm!\r\n\nCảm ơn "
    lines = [segmenter.segment(sentence, style) for sentence in segmenter.sentences(text)]
    assert len(lines) == 3
    assert segmenter.segment_batch([text, "", None], style, sentences=True) == ["\n".join(lines), "", None]
    assert str(segmenter.segment_bytes(text.encode(), style, sentences=True), "utf-8") == "\n".join(lines) + "\n"
