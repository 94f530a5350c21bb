repo:
  namespace: cube_rs
  api: v2.0
