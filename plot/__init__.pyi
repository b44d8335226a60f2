from .learning_curves import curves as curves
from .learning_curves import figure as figure
