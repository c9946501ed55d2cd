from .harness.experiment import separation as separation
from .harness.results import Separation as Separation
