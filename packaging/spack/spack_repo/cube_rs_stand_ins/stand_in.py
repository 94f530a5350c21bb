"""A package that consists of links into cube-rs."""

from pathlib import Path

from spack.package import Prefix, Spec, depends_on, version
from spack_repo.builtin.build_systems.generic import Package


class StandIn(Package):
    """Score-P and Scalasca look for cubew-config and cubelib-config in this prefix."""

    has_code = False

    # The release of Cube whose interface cube-rs has.
    version("4.8.2")

    depends_on("cube-rs", type=("build", "link", "run"))

    def install(self, spec: Spec, prefix: Prefix) -> None:
        script = f"bin/{self.name}-config"
        Path(prefix, "bin").mkdir()
        Path(prefix, script).symlink_to(Path(spec["cube-rs"].prefix, script))
