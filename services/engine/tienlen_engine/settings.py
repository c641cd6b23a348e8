"""The engine's settings."""

from pydantic import Field

from tienlen_runtime.settings import Address, HostPort, ServiceSettings


class EngineSettings(ServiceSettings):
    listen: Address = HostPort("127.0.0.1", 7401)
    """Where the engine listens, as HOST:PORT. It takes no token: keep it from players."""
    max_batch_size: int = Field(256, gt=0)
    """The most moves in one `BatchApplyMoves` call."""
    max_listed_moves: int = Field(20_000, gt=0)
    """The most moves that `EnumerateMoves` lists. No dealt hand has over 2,793."""
