"""The library of *Models You Can Trust*: chemometrics from scratch, in readable numpy.

Import from the package that holds the subject, as in ``from chemlib.models import PLS``.
"""

# Every package needs it, and it loads faster from here than from the bottom of nested imports.
import sklearn.base  # noqa: F401
