"""Files on disk, for the command and for notebooks. A page never touches one."""

import os
import secrets
import shutil
from pathlib import Path

from linreg_core import DataError
from linreg_lab.model.pricing import saved
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.reading.options import MOST_BYTES
from linreg_lab.reading.source import check_size

Name = str | os.PathLike[str]


def contents(name: Name) -> bytes:
    try:
        check_size(Path(name).stat().st_size)
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise DataError("Cannot read {name}: {cause}.", name=name, cause=error.strerror) from error


def read_model(name: Name) -> Predictor:
    data = contents(name)
    try:
        return saved.load(data)
    except DataError as error:
        raise DataError("{name}: {reason}", name=name, reason=error) from error


def write_model(name: Name, predictor: Predictor) -> None:
    """Save a model. A file that holds anything else is never replaced."""
    model = saved.save(predictor)
    saved.load(model)
    path = Path(name)
    if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113  # which never raises
        try:
            read_model(path)
        except DataError as error:
            raise DataError(
                "{name} does not open as a saved model, so it is not replaced.", name=path
            ) from error
    _write(path, model)


def write_page(name: Name, page: bytes) -> None:
    """Save a page of HTML. Its ending is checked, or a slip could replace the file to price."""
    if Path(name).suffix.lower() not in (".html", ".htm"):
        raise DataError("This is HTML, so give a name that ends in .html, not {name}.", name=name)
    _write(Path(name), page)


def _write(path: Path, data: bytes) -> None:
    """Write a file so that, whatever happens meanwhile, it is afterwards the old one or the new.

    The draft is made beside it, as any file would be, and so gets the folder's usual permissions.
    """
    try:
        if path.exists() and not path.is_file():  # such as a pipe
            path.write_bytes(data)
            return
        final = path.resolve()
        draft = final.with_name(f".linreg-lab-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as file:
                if final.exists():
                    shutil.copymode(final, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError("Cannot write {name}: {cause}.", name=path, cause=error.strerror) from error
