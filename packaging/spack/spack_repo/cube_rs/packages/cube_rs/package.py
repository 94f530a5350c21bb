"""Builds the last commit of the checkout that holds this recipe."""

from pathlib import Path

from spack.package import (
    EnvironmentModifications,
    Prefix,
    Spec,
    depends_on,
    license,
    requires,
    variant,
    version,
    which,
)
from spack_repo.builtin.build_systems.generic import Package


class CubeRs(Package):
    """Writes, reads and analyses Cube performance reports (.cubex). A drop-in for CubeW,
    CubeLib's tools and jCubeR, with an explorer for the browser."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("explorer", default=True, description="Build the page of cube view")
    variant("java", default=False, description="Build CubeReader.jar")
    variant("mpi", default=False, description="Build libcubew_mpi")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("binutils+ld", type="build")
    depends_on("gmake", type="build")
    depends_on("rust@1.95:", type="build")
    depends_on("node-js@20.19:20,22.12:", type="build", when="+explorer")
    depends_on("npm", type="build", when="+explorer")
    depends_on("java@11:", type=("build", "run"), when="+java")
    depends_on("maven", type="build", when="+java")
    depends_on("mpi@3:", when="+mpi")

    sanity_check_is_file = ("bin/cube", "bin/cubew-config", "bin/cubelib-config")

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        env.set("CARGO_HOME", str(Path(self.stage.path, "cargo")))

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        if self.spec.satisfies("+java"):
            env.prepend_path("CLASSPATH", str(Path(self.prefix, "share/java/CubeReader.jar")))

    def install(self, spec: Spec, prefix: Prefix) -> None:
        # Each part is named, so that no tool that the machine happens to have adds one.
        words = [f"PREFIX={prefix}", "install-cube", "install-c", "install-timers"]
        if spec.satisfies("~explorer"):
            words.append("--old-file=page")
        if spec.satisfies("+java"):
            words.append("install-java")
        if spec.satisfies("+mpi"):
            words += ["install-mpi", f"MPICC={spec['mpi'].mpicc}"]
        which("make", required=True)(*words)
