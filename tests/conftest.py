import os

import pytest

from assistant.settings import Settings
from assistant.wiring import Services


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """No test sees the user's settings or home, and an empty mirror keeps all of them offline."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("POSTCHECK_") and name != "POSTCHECK_CACHE":
                patch.delenv(name)
        patch.setenv("POSTCHECK_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("POSTCHECK_MIRROR", str(tmp_path_factory.mktemp("mirror")))
        patch.setenv("POSTCHECK_CHAT_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
        yield


@pytest.fixture(scope="session")
def services(private_environment):
    """The real models, on a library that holds the starter set."""
    services = Services(Settings())
    services.library.ensure_starter()
    return services
