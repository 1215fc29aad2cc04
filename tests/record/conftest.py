import pytest

from support.host import output_of, tool


@pytest.fixture(scope="session")
def installed(plain_build, tmp_path_factory):
    """The environment in which pkg-config and the loader find an installed librtsstats."""
    root = tmp_path_factory.mktemp("installed")
    output_of(tool("meson"), "install", "--no-rebuild", "-C", plain_build.folder, "--destdir", root)
    [description] = root.rglob("rtsstats.pc")
    description.write_text(description.read_text().replace("prefix=", f"prefix={root}", 1))
    return {
        "PKG_CONFIG_PATH": str(description.parent),
        "LD_LIBRARY_PATH": str(description.parents[1]),
    }
