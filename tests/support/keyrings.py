"""No test may reach the developer's own keyring."""

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail


class InMemory(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.held = {}

    def get_password(self, service, username):
        return self.held.get((service, username))

    def set_password(self, service, username, password):
        self.held[service, username] = password

    def delete_password(self, service, username):
        del self.held[service, username]


class SystemKeyring(InMemory):
    __module__ = "keyring.backends.SecretService"


@pytest.fixture(autouse=True)
def no_keyring():
    keyring.set_keyring(fail.Keyring())


@pytest.fixture
def system_keyring(no_keyring):
    keyring.set_keyring(backend := SystemKeyring())
    return backend
