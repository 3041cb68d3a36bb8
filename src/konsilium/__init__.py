"""Konsilium: is this medical AI good enough?"""

import lazy_loader

# The public names stand in __init__.pyi and load on first use, so that the command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
