plugins:
  enabled:
    - mindyou
