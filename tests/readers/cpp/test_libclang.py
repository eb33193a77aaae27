import random

from ptodoc.readers.cpp.parser.libclang import tokenize, tokenize_each

WORDS = ["tile", "数据", "é1", '"文 😀"', "/* 注释 */", "1.5f", ">>", "(", "…", "// 完\n"]


def test_tokens_are_placed_in_code_points():
    generator = random.Random(3)
    for _ in range(100):
        words = generator.choices(WORDS, k=generator.randrange(12))
        text = " ".join(words)
        starts = [len(" ".join(words[:at])) + bool(at) for at in range(len(words))]
        assert [(t.text, t.start) for t in tokenize(text)] == list(
            zip(map(str.strip, words), starts, strict=True)
        )


def test_texts_lexed_together_give_what_they_give_alone():
    generator = random.Random(4)
    pieces = [
        *WORDS,
        *WORDS,
        "/*",
        "*/",
        'R"(',
        ')"',
        '"',
        "'",
        "\\",
        "\n",
        " ",
        "//",
        ";",
        "#if",
        "\ufeff",
        "??/",
    ]
    for _ in range(400):
        texts = [
            "".join(generator.choices(pieces, k=generator.randrange(5)))
            for _ in range(generator.randrange(4))
        ]
        assert tokenize_each(texts) == list(map(tokenize, texts)), texts
