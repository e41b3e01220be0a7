import socket
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from jevc.cli.app import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def loopback_only(request, monkeypatch):
    """A library that overlooks our stand-in for its server must fail, and not reach the real one."""
    if request.node.get_closest_marker("model"):
        return  # these download weights
    monkeypatch.setenv("no_proxy", "*")  # a proxy would hide the host that is asked for
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in (None, "", "localhost", "127.0.0.1", "::1"):
            raise socket.gaierror(f"tests talk to loopback only, not to {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def jevc(capsys):
    """Run the command line in this process: `jevc("compile", spec, "-o", path)`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of published data that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the published data in ../shared is absent")
    return folder
