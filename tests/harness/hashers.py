from django.contrib.auth.hashers import PBKDF2PasswordHasher


class QuickHasher(PBKDF2PasswordHasher):
    """The product's algorithm, so that its own processes accept these hashes and we accept theirs."""

    iterations = 1

    def must_update(self, encoded):
        return False
