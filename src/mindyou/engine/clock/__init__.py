"""What happens because time passes: firing, pruning, and the worker that keeps at them."""
