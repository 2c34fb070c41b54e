"""Settings, read from `VISTAPULSE_*` environment variables."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VISTAPULSE_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("vistapulse", appauthor=False))
    models: Path = Field(
        default_factory=lambda: user_cache_path("vistapulse", appauthor=False) / "models"
    )
    expression_model: Path = Path(__file__).parent / "expression" / "shipped"
    database_url: str | None = None
    max_sessions: int = Field(30, ge=0)
    ice_servers: list[dict[str, str | list[str]]] = []
