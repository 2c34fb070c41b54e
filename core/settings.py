"""Settings, read from `VISTAPULSE_*` environment variables."""

from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_cache_path, user_data_path
from pydantic import BaseModel, Field, Json, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

SHIPPED = Path(__file__).parent / "expression" / "shipped"

_IceAddress = Annotated[str, Field(pattern=r"^(stun|turns?):[^/\s]+$")]


class IceServer(BaseModel, extra="forbid"):
    urls: _IceAddress | Annotated[list[_IceAddress], Field(min_length=1)]
    username: str | None = None
    credential: str | None = None

    @model_validator(mode="after")
    def _turn_has_an_account(self) -> Self:
        urls = [self.urls] if isinstance(self.urls, str) else self.urls
        if any(url.startswith("turn") for url in urls) and not (self.username and self.credential):
            raise ValueError("browsers refuse a TURN server with no username or credential")
        return self


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VISTAPULSE_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("vistapulse", appauthor=False))
    models: Path = Field(
        default_factory=lambda: user_cache_path("vistapulse", appauthor=False) / "models"
    )
    expression_model: Path = SHIPPED
    database_url: str | None = None
    max_sessions: int = Field(default=30, ge=0)
    ice_servers: Json[list[IceServer]] = "[]"  # type: ignore[assignment]
