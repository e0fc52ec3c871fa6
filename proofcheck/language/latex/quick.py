"""Stand-ins for `IntEnum` and `cached_property`, which the reader uses several thousand times for each display.

In Python 3.11, a member of an enum takes five times as long to look up as a plain attribute, and `cached_property`
takes a lock.
"""

from __future__ import annotations

from enum import auto
from typing import TYPE_CHECKING

__all__ = ["Enumeration", "cached_property"]

if TYPE_CHECKING:
    from enum import IntEnum as Enumeration
    from functools import cached_property
else:

    class Enumeration(int):
        """Each `auto()` in a subclass becomes a member with a `name`. They are numbered from 1."""

        def __init_subclass__(cls):
            names = [name for name, value in vars(cls).items() if isinstance(value, auto)]
            for number, name in enumerate(names, 1):
                member = cls(number)
                member.name = name
                setattr(cls, name, member)

        def __repr__(self):
            return f"{type(self).__name__}.{self.name}"

    class cached_property:
        def __init__(self, function):
            self._function, self.__doc__ = function, function.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = self._function(instance)
            object.__setattr__(instance, self._function.__name__, value)  # A frozen dataclass has them too.
            return value
