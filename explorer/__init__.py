"""Tree Explorer: see how a decision tree is learned."""

from explorer.errors import InputError

__all__ = ["InputError"]
