from .harness.experiment import separation as separation
from .harness.results import Separation as Separation
from .variance.experiment import obstacle as obstacle
from .variance.results import Obstacle as Obstacle
