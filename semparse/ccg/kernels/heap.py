"""A max-heap in an array, for the candidates of a span."""

from semparse.ccg.kernels.compiling import Array, compiled, integer, record

CANDIDATE = record(priority="f8", left="i4", right="i4", last="i4", rule="i4")


@compiled
def push(heap: Array, priority: float, left: int, right: int, last: int, rule: int) -> None:
    """Add a CANDIDATE to a max-heap. Row 0 holds the size, in `last`."""
    heap[0]["last"] += 1
    place = heap[0]["last"]
    while place > 1 and heap[place // 2]["priority"] < priority:
        heap[place] = heap[place // 2]
        place //= 2
    entry = heap[place]
    entry["priority"], entry["left"], entry["right"] = priority, left, right
    entry["last"], entry["rule"] = last, rule


@compiled
def pop(heap: Array) -> tuple[float, int, int, int, int]:
    top = heap[1]
    best = (
        top["priority"],
        integer(top["left"]),
        integer(top["right"]),
        integer(top["last"]),
        integer(top["rule"]),
    )
    size = heap[0]["last"] - 1
    heap[0]["last"] = size
    place = 1
    while 2 * place <= size:
        child = 2 * place
        if child < size and heap[child + 1]["priority"] > heap[child]["priority"]:
            child += 1
        if heap[child]["priority"] <= heap[size + 1]["priority"]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[size + 1]
    return best
