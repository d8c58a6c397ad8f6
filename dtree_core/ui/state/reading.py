"""Reading a visitor's files. A large one is read by a worker, since that has no checkpoints."""

from dtree_core.data.reading.reader import Layout, parse
from dtree_core.data.reading.workbook import unpacked_size
from dtree_core.data.table import Table
from dtree_core.export import saved
from dtree_core.server import memory, workers
from dtree_core.training.fitted import Fitted
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached
from dtree_core.worker import unwatched

READING_COPIES = 4  # of a file's bytes: the least memory that reading it takes


@cached(keep=3)  # a table, another reading of it, and new rows
def parsed(file: Blob, layout: Layout) -> Table:
    size = unpacked_size(file.content)
    if size <= workers.LARGE_FILE:
        return parse(file.content, layout)
    memory.make_room(READING_COPIES * len(file.content))
    return workers.in_worker(unwatched(parse, file.content, layout))


@cached()
def saved_tree(file: Blob) -> Fitted:
    if len(file.content) <= workers.LARGE_FILE:
        return saved.loads(file.content)
    memory.make_room(READING_COPIES * len(file.content))
    return workers.in_worker(unwatched(saved.loads, file.content))
