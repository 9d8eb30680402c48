"""Files on disk, for the command and for notebooks. A page never touches one."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from linreg_core import DataError
from linreg_lab.model import saved
from linreg_lab.model.appraiser import Appraiser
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


def read_model(name: Name) -> Appraiser:
    data = contents(name)
    try:
        return saved.load(data)
    except DataError as error:
        raise DataError("{name}: {reason}", name=name, reason=error) from error


def write_model(name: Name, appraiser: Appraiser) -> None:
    """Whatever happens meanwhile, the file is afterwards the old model or the new one."""
    saved.load(model := saved.save(appraiser))
    path = Path(name)
    try:
        if path.exists() and not path.is_file():  # such as a pipe
            path.write_bytes(model)
            return
        if (is_there := path.exists()) and path.stat().st_size:
            try:
                read_model(path)
            except DataError as error:
                raise DataError(
                    "{name} does not open as a saved model, so it is not replaced.", name=path
                ) from error
        path = path.resolve()
        with TemporaryDirectory(prefix=".linreg-lab-", dir=path.parent) as folder:
            with (draft := Path(folder, path.name)).open("wb") as file:
                file.write(model)
                file.flush()
                os.fsync(file.fileno())
            if is_there:
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise DataError("Cannot write {name}: {cause}.", name=path, cause=error.strerror) from error


def write_sheets(name: Name, page: bytes) -> None:
    if Path(name).suffix.lower() not in (".html", ".htm"):  # such as the file to price, by a slip
        raise DataError(
            "Sheets are HTML, so give a name that ends in .html, not {name}.", name=name
        )
    try:
        Path(name).write_bytes(page)
    except OSError as error:
        raise DataError("Cannot write {name}: {cause}.", name=name, cause=error.strerror) from error
