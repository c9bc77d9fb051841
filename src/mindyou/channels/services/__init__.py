"""One module per push service. Each defines a `SERVICE`, which `registry` lists."""
