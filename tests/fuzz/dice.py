import io
import random


class Dice(random.Random):
    """Its first throws are the given bytes, so a fuzzer that changes a byte changes one choice."""

    def __init__(self, data):
        super().__init__(data)
        self._data = io.BytesIO(data)

    def getrandbits(self, bits):
        size = (bits + 7) // 8
        taken = self._data.read(size)
        return int.from_bytes(taken) % 2**bits if len(taken) == size else super().getrandbits(bits)

    def random(self):
        return self.getrandbits(16) / 2**16

    def one_in(self, count):
        return self.randrange(count) == 0
