from .proving.checking import check as check
from .proving.proof import Proof as Proof
from .proving.prove import prove as prove
from .symbolic.formula import Formula as Formula
