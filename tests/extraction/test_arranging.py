import random
import re

from extraction.arranging import Area, Pages, Word, finish


def test_no_word_is_lost_or_doubled_however_a_page_is_laid_out():
    for seed in range(150):
        chance = random.Random(seed)
        words, rules = [], []
        for number in range(chance.randrange(80)):
            x, y = chance.randrange(0, 300, 25), chance.randrange(0, 120, chance.choice([2, 12]))
            text = chance.choice(["w{}x", "7{}.50", "א{}"]).format(1000 + number)
            words.append(Word(text, x, x + chance.choice([20, 22, 100]), y, chance.choice([7, 10, 10, 14])))
        for _ in range(chance.randrange(25)):
            x, y, length = (
                chance.randrange(0, 300, 25),
                chance.randrange(3, 120, 12),
                chance.choice([21, 200]),
            )
            rules.append(chance.choice([Area(x, y, x + length, y), Area(x, y, x, y + length)]))

        text = " ".join(block.markdown for block in finish(Pages().arrange(words, rules)))

        assert sorted(re.findall(r"10\d\d", text)) == [str(1000 + at) for at in range(len(words))], seed
