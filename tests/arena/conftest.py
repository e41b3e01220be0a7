from tests.models.servers import pauses, servers  # noqa: F401 (fixtures)
