"""The experiments on the open problem: how fast regrets grow, and what stands in the way of √T."""
