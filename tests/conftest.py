import gc


def pytest_collection_finish():
    """The collected tests and the imported libraries stay, so the collector need not keep going through them."""
    gc.freeze()
    gc.set_threshold(100_000)
