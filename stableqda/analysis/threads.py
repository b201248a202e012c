"""Keep linear algebra on one thread."""

from threadpoolctl import threadpool_limits


def single_threaded() -> threadpool_limits:
    """From now on or, in a `with`, until its end.

    The work is many small products. BLAS threads gain little on those, and on a busy machine
    they wait for each other so long that a fit takes a hundred times longer.
    """
    return threadpool_limits(1)
