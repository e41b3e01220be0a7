from tests.eval.models.servers import ask, pauses, servers  # noqa: F401
