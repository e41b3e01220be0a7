"""Finding a source's files: in a local folder, on the hub, or at an address."""

import hashlib
from pathlib import Path

import httpx

from jevc.cases.sources import Pinned
from jevc.errors import JevcError, import_extra
from jevc.files import cache_folder, replacing

_TEST_FILES = [f"{folder}test*.{kind}" for folder in ("", "data/") for kind in ("parquet", "csv", "jsonl")]


def files_of(pin: Pinned, source_dir: Path | None) -> list[Path]:
    if source_dir is not None:
        files = [_local(pin, source_dir / pin.source.name, name) for name in pin.source.files]
    elif pin.source.repository:
        files = [_from_hub(pin, name) for name in pin.source.files]
    else:
        files = [_from_address(pin)]
    found = pin.sha256 and hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    if found != pin.sha256:
        raise JevcError(
            f"the spec pins sha256 {pin.sha256}, but {' + '.join(map(str, files))} has {found}. "
            "Replace the copy, or, if you mean to use these rows, change the hash in the spec."
        )
    return files


def _local(pin: Pinned, folder: Path, name: str) -> Path:
    if (folder / name).is_file():
        return folder / name
    if pin.source.guessed and (found := _only_test_file(folder)):
        return found
    raise JevcError(
        f"{folder / name} is missing: --source-dir needs a copy of each source. {_how_to_copy(pin, folder)}"
    )


def _from_hub(pin: Pinned, name: str) -> Path:
    hub = import_extra("huggingface_hub", "public", "downloading it")
    place = {"repo_id": pin.source.repository, "repo_type": "dataset", "revision": pin.revision}
    try:
        try:
            return Path(hub.hf_hub_download(filename=name, **place))
        except hub.errors.EntryNotFoundError:
            copy = pin.source.guessed and hub.snapshot_download(allow_patterns=_TEST_FILES, **place)
            if copy and (found := _only_test_file(Path(copy))):
                return found
            raise
    except JevcError:
        raise
    except Exception as error:  # its errors have no one base, and vary with the HTTP library under it
        raise _unreachable(pin, f"{name} from {pin.source.repository} at {pin.revision}", error) from error


def _from_address(pin: Pinned) -> Path:
    """The address has no revision, so the first copy is kept, and later builds stay the same."""
    path = cache_folder() / pin.source.name / pin.source.files[0]
    if path.is_file():
        return path
    try:
        reply = httpx.get(pin.source.address, follow_redirects=True, timeout=60).raise_for_status()
        if not reply.content.strip() or reply.content.lstrip().startswith(b"<"):
            raise httpx.DecodingError("the reply is a web page or empty, not the file")
    except httpx.HTTPError as error:
        raise _unreachable(pin, pin.source.address, error) from error
    with replacing(path) as scratch:
        scratch.write_bytes(reply.content)
    return path


def _only_test_file(folder: Path) -> Path | None:
    found = sorted(path for pattern in _TEST_FILES for path in folder.glob(pattern) if path.is_file())
    if len(found) > 1:
        raise JevcError(
            f"{folder} has several test files ({', '.join(path.name for path in found)}): keep one."
        )
    return found[0] if found else None


def _unreachable(pin: Pinned, what: str, error: Exception) -> JevcError:
    reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return JevcError(
        f"cannot download {what}: {reason}.\n"
        f"Try again, or pass --source-dir DIR with a copy. {_how_to_copy(pin, Path('DIR', pin.source.name))}"
    )


def _how_to_copy(pin: Pinned, folder: Path) -> str:
    if not pin.source.repository:
        return f"To make one, save {pin.source.address} in {folder}"
    return (
        f"To make one: hf download {pin.source.repository} --repo-type dataset "
        f"--revision {pin.revision} --local-dir {folder}"
    )
