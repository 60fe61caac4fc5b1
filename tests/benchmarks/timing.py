import time


def fastest(work, repeats=5, budget=4.0):
    """The least time of a few runs, in seconds, and the last result."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def ms(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.1)}f} ms"
