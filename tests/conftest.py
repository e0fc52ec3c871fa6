import gc
import os

# No test may pass on what another has left behind, or write to the user's cache. Those of the cache turn it on.
os.environ["PROOFCHECK_NO_CACHE"] = "1"


def pytest_collection_finish():
    """The collected tests and the imported libraries stay, so the collector need not keep going through them."""
    gc.freeze()
    gc.set_threshold(100_000)
