"""An exact and symbolic prover for Bernoulli bandits.

The public names are listed in ``__init__.pyi``. Each loads on first use, so the import stays quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
