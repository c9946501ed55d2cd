from .hidden_gap import HiddenGap as HiddenGap
from .least_likely import LeastLikely as LeastLikely
from .replay import Replay as Replay
from .two_front import TwoFront as TwoFront
