"""A Parquet file, as Hugging Face publishes data sets."""

import io
import json
from collections.abc import Iterator
from typing import Any

from howsure.data import limits
from howsure.errors import InputError
from howsure.readers.containers.files import Unpacked
from howsure.readers.containers.rows import from_batches
from howsure.readers.sheet import Origin, Sheet


def is_parquet(file: Unpacked) -> bool:
    return file.data.startswith(b"PAR1") and b"\0" in file.data[:1_000]


def sheet_of(file: Unpacked) -> Sheet:
    import arro3.core  # the page fetches these two only when such a file arrives
    import arro3.io

    def batches(reader: arro3.core.RecordBatchReader) -> Iterator[dict[str, list[Any]]]:
        about = json.loads(reader.schema.metadata.get(b"huggingface", b"{}"))
        features, size = about.get("info", {}).get("features", {}), 0
        for batch in reader:
            size += batch.nbytes
            limits.check(size, limits.BYTES, "bytes, unpacked", file.name)
            columns = {name: batch[name].to_pylist() for name in batch.column_names}
            yield {name: _decoded(cells, features.get(name)) for name, cells in columns.items()}

    try:
        reader = arro3.io.read_parquet(io.BytesIO(file.data))
        return from_batches(Origin(file.path, "Parquet", file.found), batches(reader))
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # the Rust library raises bare exceptions, and can panic
        raise InputError(
            f"{file.name} cannot be opened as Parquet: it is cut off or damaged. Download it again."
        ) from error


def _decoded(value: Any, feature: Any) -> Any:
    """Classes by their names and media by their paths, as the data set's features describe them."""
    if not feature or value is None:
        return value
    if isinstance(feature, list):
        return _decoded(value, feature[0])
    kind = feature.get("_type")
    if kind == "Value":
        return value
    if "feature" in feature and kind:
        return _decoded(value, feature["feature"])
    if isinstance(value, list):
        return [_decoded(entry, feature) for entry in value]
    if kind == "ClassLabel":
        return feature["names"][value] if value >= 0 else None
    if isinstance(value, dict) and "bytes" in value:
        return value.get("path")
    return value if kind else {key: _decoded(own, feature.get(key)) for key, own in value.items()}
