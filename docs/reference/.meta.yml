search:
  boost: 0.3
