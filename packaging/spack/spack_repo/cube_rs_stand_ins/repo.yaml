repo:
  namespace: cube_rs_stand_ins
  api: v2.0
