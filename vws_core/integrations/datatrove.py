"""A word tokenizer for datatrove, whose filters and deduplication take one as their `language`."""

from datatrove.utils.word_tokenizers import WordTokenizer

from ..segmenter import Segmenter


class VwsTokenizer(WordTokenizer):  # type: ignore[misc]
    def __init__(self, segmenter: Segmenter | None = None) -> None:
        super().__init__("vi")
        self._segmenter = segmenter or Segmenter()

    def word_tokenize(self, text: str) -> list[str]:
        return self._segmenter.words(text)

    def sent_tokenize(self, text: str) -> list[str]:
        return self._segmenter.sentences(text)

    def span_tokenize(self, text: str) -> list[tuple[int, int]]:
        return self._segmenter.sentence_spans(text)
