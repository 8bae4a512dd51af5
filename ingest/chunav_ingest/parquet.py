"""Objects of a Parquet file."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

from chunav_core.errors import ChunavError
from chunav_ingest.rows import Record


def read_parquet(stream: IO[bytes]) -> Iterator[Record]:
    """A record's `line` is its row's number, from 1."""
    from pyarrow import ArrowException, parquet

    try:
        # Without these settings a row group, which may be the whole file, is read at once.
        file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        batches = file.iter_batches(1_000, use_threads=False)
        for number, values in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            yield Record(number, values)
    except MemoryError:
        raise ChunavError("a thousand of the Parquet file's rows do not fit in memory") from None
    except (ArrowException, ValueError, OverflowError) as error:
        raise ChunavError(f"the Parquet file is damaged ({str(error)[:100]})") from None
