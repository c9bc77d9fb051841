"""The tools that a model is offered, whatever carries the calls. `toolbox` is the way in."""
