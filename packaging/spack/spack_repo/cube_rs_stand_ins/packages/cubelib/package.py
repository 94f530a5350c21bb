"""Takes the place of Spack's own cubelib."""

from spack_repo.cube_rs_stand_ins.stand_in import StandIn


class Cubelib(StandIn):
    """cube-rs in place of CubeLib's tools and reading classes."""
