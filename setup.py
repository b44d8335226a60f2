import re
from pathlib import Path

from setuptools import setup

# These stand at the top of the repository and install inside `lio`.
MOUNTED = ["alg", "env", "plot", "examples"]  # the built-in studies play the examples' games


def packages_in(folder: str) -> list[str]:
    found = [folder.replace("/", ".")]
    for child in sorted(Path(folder).iterdir()):
        if not child.is_symlink() and (child / "__init__.py").exists():
            found += packages_in(child.as_posix())
    return found


setup(
    name="lio",
    version=re.findall('__version__ = "(.*)"', Path("lio/__init__.py").read_text("utf-8"))[0],
    description="Learning to incentivize other learning agents, in TensorFlow 2",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=packages_in("lio") + [f"lio.{name}" for top in MOUNTED for name in packages_in(top)],
    package_dir={f"lio.{top}": top for top in MOUNTED},
    package_data={"": ["py.typed", "*.pyi", "*.yaml", "*.json", "*.html", "presets/*.yaml"]},
    entry_points={"console_scripts": ["lio = lio.cli:main"]},
    install_requires=[
        "tensorflow~=2.22.0",
        "keras~=3.16.0",  # alg/nets uses three of its private names
        "tensorflow-probability[tf]~=0.25.0",
        "setuptools",  # TensorFlow Probability imports distutils
        "numpy>=2",
        "pandas>=2.2",
        "matplotlib>=3.9",
        "scipy>=1.15",
        "scikit-learn>=1.5",
        "pydantic>=2.11,<3",
        "ruamel.yaml~=0.19.1",
        "rich>=13",
        "Pillow>=10",
        "pettingzoo>=1.25",
        "gymnasium>=1.0",
        "cloudpickle>=3",
        "filelock>=4.7",
        "platformdirs>=4",
        "psutil>=6",
        "lazy-loader>=0.4",
        "Jinja2>=3.1",
    ],
    extras_require={
        "gpu": ["tensorflow[and-cuda]~=2.22.0; sys_platform == 'linux'"],
        "jax": ["jax~=0.10.2"],  # a newer one may write programs that TensorFlow cannot read
        "ray": ["ray>=2.50"],
        "tensorboard": ["tensorboard~=2.22.0"],
        "wandb": ["wandb>=0.21"],
        "test": [
            *("pytest>=8", "pytest-xdist>=3.6"),
            *("ray>=2.50", "tensorboard~=2.22.0", "mpe2>=1.2", "pygame-ce>=2.5"),
            *("lbforaging>=2", "wandb>=0.21", "nbclient>=0.10", "ipykernel>=6"),
            *("highway-env>=1.10", "shimmy>=2", "open-spiel>=1.6"),
            *("jax~=0.10.2", "jaxmarl~=0.2.0"),
        ],
        "lint": [
            *("ruff~=0.17.8", "mypy~=2.5.0", "import-linter~=2.18"),
            *("types-psutil", "pandas-stubs"),
        ],
    },
)
