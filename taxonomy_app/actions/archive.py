"""Making a new project from an archive. Rows get new ids, and can refer to nothing but each other."""

import json
import zlib
from collections import defaultdict
from typing import IO, Any
from uuid import UUID, uuid4
from zipfile import BadZipFile, ZipFile

from django.contrib.auth.models import User
from django.core import serializers
from django.core.exceptions import FieldDoesNotExist
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.serializers.base import DeserializationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import Model

from algorithms.errors import Refused
from taxonomy_app.files import arrays
from taxonomy_app.models import Project, Revision, Role
from taxonomy_app.models.contents import content_models, file_fields, foreign_keys
from taxonomy_app.reports.archive import FILES, FORMAT, MANIFEST, ROWS
from taxonomy_app.storage import new_name

MOST_BYTES, MOST_ROW_BYTES = 64 * 2**30, 2**30  # unpacked
GUEST = " (from an archive)"  # no account can have a space in its name
UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError)
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, DeserializationError, FieldDoesNotExist)


def restore_project(user: User, file: IO[bytes]) -> Project:
    """`user` becomes the only member. Other people's names stay in the history, but give nobody access."""
    written: dict[str, str] = {}  # by the name in the archive, since uploads may share a file
    try:
        with ZipFile(file) as archive:
            people, rows = _read(archive)
            project_id = _reserve_id()
            _renew_cache_keys(rows)
            for row in rows:
                for field in file_fields(type(row)):
                    if (name := getattr(row, field).name) not in written:
                        with archive.open(FILES + name) as source:
                            written[name] = default_storage.save(new_name(project_id), File(source))
                    setattr(row, field, written[name])
        return _insert(project_id, rows, people, user)
    except Exception as error:
        for name in written.values():
            default_storage.delete(name)
        if isinstance(error, (*UNREADABLE, *MALFORMED, DataError, IntegrityError)) and not isinstance(error, Refused):
            raise Refused("This file is damaged, or is not a project archive from Taxonomist.") from error
        raise


def _read(archive: ZipFile) -> tuple[dict[str, str], list[Model]]:
    """The people's names by their old ids, and the unsaved rows in the order in which they can be inserted."""
    described = archive.getinfo(MANIFEST).file_size + archive.getinfo(ROWS).file_size
    if described > MOST_ROW_BYTES or sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
        raise Refused("An archive may unpack to at most 64 GB, of which 1 GB may be history.")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT or manifest["arrays"] > arrays.FORMAT:
        raise Refused("This archive was made by a newer Taxonomist. Upgrade to restore it.")
    rows = [found.object for found in serializers.deserialize("python", json.loads(archive.read(ROWS)))]
    order = list(content_models())
    return manifest["people"], sorted(rows, key=lambda row: order.index(type(row)))


def _renew_cache_keys(rows: list[Model]) -> None:
    """Or an altered archive could put its trees in the cache in place of the original project's."""
    renewed: dict[UUID, UUID] = defaultdict(uuid4)
    for row in rows:
        if isinstance(row, Revision):
            row.state = renewed[row.state]


@transaction.atomic
def _reserve_id() -> int:
    """Files are named by their project, and are copied before the transaction that makes it. Ids are never reused."""
    project_id = Project.objects.create().pk
    Project.objects.filter(pk=project_id).delete()
    return project_id


@transaction.atomic
def _insert(project_id: int, rows: list[Model], people: dict[str, str], user: User) -> Project:
    (project,) = (row for row in rows if isinstance(row, Project))
    new_ids: dict[tuple[Any, int], int] = {(User, int(old)): _person(name, user).pk for old, name in people.items()}
    later = []
    for row in rows:
        for key in foreign_keys(type(row)):
            target = key.related_model, getattr(row, key.attname)
            setattr(row, key.attname, new_ids.get(target))
            if target[1] is not None and target not in new_ids:
                later.append((row, key.attname, target))  # such as a tree's head, which needs the tree
        old_id, row.pk = row.pk, project_id if row is project else None
        row.save_base(raw=True, force_insert=True)  # raw keeps the dates
        new_ids[type(row), old_id] = row.pk
    for row, column, target in later:
        setattr(row, column, new_ids[target])
        row.save(update_fields=[column])
    project.memberships.create(user=user, role=Role.OWNER)
    return project


def _person(name: str, user: User) -> User:
    name = name.removesuffix(GUEST)
    if name == user.username:
        return user
    return User.objects.get_or_create(username=name[:130] + GUEST, defaults={"is_active": False})[0]
