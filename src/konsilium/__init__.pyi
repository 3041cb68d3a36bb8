from .errors import InputError as InputError
from .stats.estimate import Estimate as Estimate
