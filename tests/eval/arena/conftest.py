from tests.eval.models.servers import pauses, servers  # noqa: F401 (fixtures)
