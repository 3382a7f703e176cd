import pytest

from chemlib.trees import runs, search


@pytest.fixture
def every_way(monkeypatch):
    """Make a call once for each way of finding splits, and once with many small sorted blocks."""

    def results(call):
        for way, cache in (
            ("tallying", 2**15),
            ("indicators", 2**15),
            ("sorting", 2**15),
            ("sorting", 32),
        ):
            monkeypatch.setattr(search, "quickest_way", lambda *_, way=way: way)
            monkeypatch.setattr(runs, "CACHE", cache)
            yield call()

    return results
