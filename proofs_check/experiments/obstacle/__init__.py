"""The difficulty that the open problem ends on: the variance of the gradient estimate."""
