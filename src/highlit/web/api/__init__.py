"""The JSON API, one file for each part of the app."""

from fastapi import APIRouter

from highlit.web.api import (
    finish,
    full_text,
    imports,
    insight,
    library,
    projects,
    reading,
    session,
    settings,
    team,
)

router = APIRouter(prefix="/api")
for _part in (reading, library, insight, imports, finish, settings, team, full_text):
    router.include_router(_part.router, prefix="/projects/{project}")
for _part in (projects, session):
    router.include_router(_part.router)
