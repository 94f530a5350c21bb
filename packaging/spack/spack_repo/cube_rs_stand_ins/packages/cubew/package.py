"""Takes the place of Spack's own cubew."""

from spack_repo.cube_rs_stand_ins.stand_in import StandIn


class Cubew(StandIn):
    """cube-rs in place of the writer CubeW."""
