repo:
  namespace: prvroof
  api: v2.0
