from .banditron import Banditron as Banditron
from .epsilon_greedy import EpsilonGreedy as EpsilonGreedy
from .exp4 import Exp4 as Exp4
from .gaptron import Gaptron as Gaptron
from .perceptron import Perceptron as Perceptron
