import pytest
from conversation_kit import Chat

from assistant.conversation.assistant import Assistant


@pytest.fixture(scope="session")
def assistant(services):
    return Assistant(services)


@pytest.fixture
def chat(assistant):
    return Chat(assistant)
